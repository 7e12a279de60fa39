/** Every tool. A new one is a `Tool` and a line here, and a button wherever it belongs in the panel. */

import type { ShapeKind } from '../../api/steps.ts';
import type { Inspector } from '../hud/inspector.ts';
import type { Markers } from '../hud/markers.ts';
import type { StepEditor } from '../steps/step-editor.ts';
import type { StepMarks } from '../steps/step-marks.ts';
import type { Workspace } from '../workspace.ts';
import { brushTools } from './brush-tools.ts';
import { catchmentTool, inspectTool, lookTool, sectionTool } from './inspect-tools.ts';
import { RegionTool } from './region-tool.ts';
import type { RiverEditor } from './river-editor.ts';
import { RiverTool } from './river-tool.ts';
import { ShapeTool } from './shape-tool.ts';
import { StampTool } from './stamp-tool.ts';
import { windowTool } from './storm-window.ts';
import { Walker } from './walker.ts';

export function createTools(
  workspace: Workspace,
  inspector: Inspector,
  markers: Markers,
  rivers: RiverEditor,
  steps: StepEditor,
  marks: StepMarks,
) {
  const shapeTool = (kind?: ShapeKind): ShapeTool => new ShapeTool(workspace, steps, marks, kind);
  const look = lookTool(workspace);
  return {
    look,
    walk: new Walker(workspace, look),
    names: markers.names,
    ...brushTools(workspace),
    stamp: new StampTool(workspace),
    river: new RiverTool(workspace, rivers, markers),
    edit: shapeTool(),
    ridge: shapeTool('ridge'),
    valley: shapeTool('valley'),
    lake: shapeTool('lake'),
    plateau: shapeTool('plateau'),
    road: shapeTool('road'),
    region: new RegionTool(workspace, steps, marks),
    window: windowTool(workspace),
    inspect: inspectTool(),
    catchment: catchmentTool(workspace),
    section: sectionTool(workspace, inspector),
  };
}

export type Tools = ReturnType<typeof createTools>;

/** In the order of the keys 1 to 9 and 0. */
export const NUMBERED_TOOLS = [
  'look',
  'raise',
  'lower',
  'smooth',
  'flatten',
  'roughen',
  'erode',
  'rain',
  'spring',
  'mask',
] as const;
