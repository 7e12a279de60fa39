/** What the pointer, or the keyboard's cursor, can be set to do. */
import type { Brush } from '../../landforms/brushes/stroke.ts';
import type { App } from '../app.ts';

export type Pointer = 'look' | 'brush' | 'stamp' | 'river' | 'inspect' | 'catchment' | 'section' | 'window';

export interface Tool {
  readonly label: string;
  readonly pointer: Pointer;
  readonly brush?: Brush['tool'];
  readonly help: string;
}

function brush(label: string, tool: Brush['tool'], help: string): Tool {
  return { label, pointer: 'brush', brush: tool, help };
}

/** In the order of the keys 1 to 9 and 0. */
export const SCULPT_TOOLS: readonly Tool[] = [
  { label: 'Look', pointer: 'look', help: 'Drag to move the camera.' },
  brush('Raise', 'raise', 'Drag to build ground up.'),
  brush('Lower', 'lower', 'Drag to dig ground away.'),
  brush('Smooth', 'smooth', 'Drag to even the ground out.'),
  brush('Flatten', 'flatten', 'Drag to level the ground at the height where you start.'),
  brush('Roughen', 'roughen', 'Drag to add bumps and crags.'),
  brush('Erode here', 'erode', 'Drag to cut gullies into slopes.'),
  brush('Rain', 'rain', 'Drag to pour water.'),
  brush('Spring', 'spring', 'Click for a spring that keeps running. Ctrl-click takes it away.'),
  brush('Mask', 'mask', 'Drag to protect ground from brushes and erosion. Ctrl-drag frees it.'),
];

export const STAMP_TOOL: Tool = {
  label: 'Stamp',
  pointer: 'stamp',
  help: 'Click to press a shape or a heightmap into the ground.',
};

export const FIELD_TOOLS: readonly Tool[] = [
  brush('Uplift', 'uplift', 'Drag to make the land there rise faster in Ages.'),
  brush('Hardness', 'hardness', 'Drag to make the rock there harder.'),
  brush('Rainfall', 'rainfall', 'Drag to make more rain fall there.'),
];

export const RIVER_TOOL: Tool = {
  label: 'River',
  pointer: 'river',
  help: 'Click a bay to grow a river, draw one, or drag a handle.',
};

export const WINDOW_TOOL: Tool = {
  label: 'Storm window',
  pointer: 'window',
  help: 'Click to run Storm only around there, which is faster on a large map.',
};

export const INSPECT_TOOLS: readonly Tool[] = [
  { label: 'Inspect', pointer: 'inspect', help: 'Point at a cell for its catchment and biome too.' },
  {
    label: 'Catchment',
    pointer: 'catchment',
    help: 'Click a stream or a lake for the land that drains to it. Look clears it.',
  },
  { label: 'Section line', pointer: 'section', help: 'Drag a line for a cross-section along it.' },
];

const TOOLS = [...SCULPT_TOOLS, STAMP_TOOL, ...FIELD_TOOLS, RIVER_TOOL, WINDOW_TOOL, ...INSPECT_TOOLS];

export function toolOf({ pointer, brush }: App): Tool {
  return TOOLS.find((tool) => tool.pointer === pointer && (!tool.brush || tool.brush === brush.tool)) as Tool;
}
