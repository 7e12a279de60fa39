/** How the app shows a map, as a project keeps it. What is missing or not understood is left as it is. */

import * as v from 'valibot';
import { BRUSH_PARAMETERS } from '../../api/editing.ts';
import { ALL_PROCESSES } from '../../api/maps.ts';
import { checkValue, type ParameterTable } from '../../api/parameters.ts';
import { checkRecipe } from '../../api/worlds.ts';
import type { Inspector } from '../hud/inspector.ts';
import { SETTINGS } from '../settings.ts';
import type { Tools } from '../tools/tools.ts';
import type { Workspace } from '../workspace.ts';

type Services = Workspace & { readonly inspector: Inspector; readonly tools: Tools };

const finite = v.pipe(v.number(), v.finite());
const POSE = v.object({
  target: v.tuple([finite, finite, finite]),
  distance: v.pipe(finite, v.gtValue(0)),
  yaw: finite,
  pitch: finite,
});
const LINE = v.tuple([v.tuple([finite, finite]), v.tuple([finite, finite])]);

export function appStateOf({
  settings,
  brush,
  process,
  camera,
  draft,
  inspector,
  fitted,
}: Services): Record<string, unknown> {
  const { line, row } = inspector;
  return structuredClone({
    settings: { ...settings },
    brush: { ...brush },
    model: process.name,
    draft,
    line,
    row,
    projection: camera.projection,
    pose: fitted || camera.clearance !== undefined ? undefined : camera.pose,
  });
}

function attempt(work: () => void): void {
  try {
    work();
  } catch {
    // A setting is not worth refusing the map for.
  }
}

function takeValues(table: ParameterTable, target: object, stored: unknown): void {
  for (const [name, parameter] of Object.entries(table)) {
    attempt(() => {
      const value = (stored as Record<string, unknown>)[name];
      checkValue(name, parameter, value);
      Object.assign(target, { [name]: value });
    });
  }
}

/** Once the map is on show. */
export function applyAppState(
  app: Services,
  { settings, brush, model, draft, line, row, projection, pose }: Record<string, unknown> = {},
): void {
  takeValues(SETTINGS, app.settings, settings);
  app.settings.bands &&= !app.settings.natural;
  takeValues(BRUSH_PARAMETERS, app.brush, brush);
  if (app.tool.brush) app.tool = app.tools[app.brush.tool];
  if (!app.map?.lesson)
    app.process = ALL_PROCESSES.find(({ name, teaching }) => name === model && !teaching) ?? app.process;
  attempt(() => Object.assign(app, { draft: checkRecipe(draft ?? app.map?.recipe) }));
  if (v.is(LINE, line)) app.inspector.chooseLine(...line);
  if (v.is(LINE, line) && row === line[0][1]) app.inspector.chooseRow(line[0][1]);
  app.setProjection(app.projections.find((own) => own === projection) ?? app.camera.projection);
  if (v.is(POSE, pose) && projection === app.camera.projection) app.camera.pose = pose;
}
