import type { DrainageRequest } from '../api/maps.ts';
import { needsDrainage, type ViewState } from '../api/view.ts';
import { windowOf } from './tools/storm-window.ts';
import type { Workspace } from './workspace.ts';

/** A ring of this size marks a catchment's mouth. */
const MOUTH_PIXELS = 7;
/** Running water moves the rivers far more slowly than geological time does, so they are followed less often. */
const REST_WHILE_RUNNING = { water: 12, other: 2 };
const SHADE_ELEVATION_DEG = 40;

export function viewStateOf(workspace: Workspace, deepestM: () => number | undefined): ViewState | undefined {
  const shown = workspace.preview ?? workspace.map;
  if (!shown) return undefined;
  const { terrain, heights, plates, source } = shown;
  const { camera, overlay, settings, process } = workspace;
  const { exaggeration, natural, sites } = settings;
  const { drainageTextures, riverMap } = workspace.preview ? {} : workspace.drainageUpdater.shown;
  const mouth = drainageTextures?.catchment && {
    centre: drainageTextures.catchment.mouth,
    radiusCells: MOUTH_PIXELS / camera.pixelsPerUnit,
  };
  const hover = workspace.tool.hasRing?.() && workspace.hover;
  const ring = hover ? { centre: hover, radiusCells: workspace.brush.radiusCells } : mouth;
  // Only the present's rivers are known, and on one side of a wipe they would look like a change.
  const rivers = settings.rivers && overlay !== 'drainage' && !settings.wipe;
  return {
    terrain,
    heights,
    camera,
    process,
    exaggeration,
    overlay,
    natural,
    plates,
    drainageTextures,
    rivers,
    riverMap,
    sites,
    slab: settings.slab,
    ring,
    opened: source.heights,
    sun: camera.topDown
      ? { azimuthDeg: settings.shadeAzimuthDeg, elevationDeg: SHADE_ELEVATION_DEG }
      : { azimuthDeg: settings.sunAzimuthDeg, elevationDeg: settings.sunElevationDeg },
    seconds: workspace.runner.seconds,
    contours: settings.contours && camera.projection === 'map',
    deepestM: settings.relativeDepth ? deepestM() : undefined,
    wipe: settings.wipe && !workspace.preview ? (camera.free[0] * settings.wipePercent) / 100 : undefined,
  };
}

/** When one of these changes, all of the ground may look different. */
export function groundLookOf(viewState: ViewState | undefined): unknown[] {
  const names = [
    'terrain',
    'process',
    'overlay',
    'natural',
    'exaggeration',
    'drainageTextures',
    'rivers',
    'riverMap',
    'sites',
  ] as const;
  return names.map((name) => viewState?.[name]);
}

/** Undefined if nothing on screen needs the drainage. */
export function drainageRequestOf(workspace: Workspace): DrainageRequest | undefined {
  const { map, settings, overlay, tool, catchmentAt } = workspace;
  const shown = settings.rivers || settings.natural || needsDrainage(overlay) || overlay === 'rainfall';
  if (!map || !(shown || catchmentAt || tool.needsCellDetails)) return undefined;
  const rivers = { parameters: settings.sites ? {} : { sites: 0 }, bays: tool.marksRivers, forDisplay: true };
  return {
    terrain: map.terrain,
    revision: workspace.revision,
    soaked: settings.natural || overlay === 'biomes',
    cellDetails: tool.needsCellDetails === true,
    rivers: settings.rivers ? rivers : undefined,
    catchmentAt,
  };
}

/** How many times as long as the drainage took a running process gets, before that is worked out again. */
export function drainageDelayFactor(workspace: Workspace): number {
  if (workspace.brushing > 0) return Infinity;
  if (!workspace.runner.running) return 0;
  return windowOf(workspace) ? Infinity : REST_WHILE_RUNNING[workspace.process.water ? 'water' : 'other'];
}
