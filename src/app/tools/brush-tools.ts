import type { Brush } from '../../api/editing.ts';
import type { Workspace } from '../workspace.ts';
import { BrushGesture } from './brush-gesture.ts';
import type { Tool } from './tool.ts';

/** Enter is a stroke of this length. */
const PRESS_SECONDS = 0.25;

/** A tool for each of the library's brushes. */
export function brushTools(workspace: Workspace): Record<Brush['tool'], Tool> {
  const dab =
    (label: string, seconds: number): NonNullable<Tool['click']> =>
    async (from, invert) => {
      const editor = workspace.map?.terrain.editor;
      await Promise.all([
        editor?.stroke({ ...workspace.fullBrush, from, seconds, invert }, { label }, true),
        editor?.endStroke(),
      ]);
    };
  const tool = (label: string, brush: Brush['tool'], help: string): Tool => ({
    label,
    help,
    brush,
    hasRing: () => true,
    drag: (first, invert, cellAt) => new BrushGesture(workspace, first, invert, cellAt),
    enter: dab(label, PRESS_SECONDS),
  });
  return {
    raise: tool('Raise', 'raise', 'Drag to build ground up.'),
    lower: tool('Lower', 'lower', 'Drag to dig ground away.'),
    smooth: tool('Smooth', 'smooth', 'Drag to even the ground out.'),
    flatten: tool('Flatten', 'flatten', 'Drag to level the ground at the height where you start.'),
    roughen: tool('Roughen', 'roughen', 'Drag to add bumps and crags.'),
    erode: tool('Erode here', 'erode', 'Drag to cut gullies into slopes.'),
    rain: tool('Rain', 'rain', 'Drag to pour water.'),
    spring: {
      ...tool('Spring', 'spring', 'Click for a spring that keeps running. Ctrl-click takes it away.'),
      hasRing: () => workspace.settings.invert,
      drag: undefined,
      click: dab('Spring', 0),
    },
    mask: tool('Mask', 'mask', 'Drag to protect ground from brushes and erosion. Ctrl-drag frees it.'),
    uplift: tool('Uplift', 'uplift', 'Drag to make the land there rise faster in Ages.'),
    hardness: tool('Hardness', 'hardness', 'Drag to make the rock there harder.'),
    rainfall: tool('Rainfall', 'rainfall', 'Drag to make more rain fall there.'),
    material: tool(
      'Paint',
      'material',
      'Drag to paint the chosen material, with the radius and strength under Sculpt. Ctrl-drag gives ground back to the rules.',
    ),
  };
}
