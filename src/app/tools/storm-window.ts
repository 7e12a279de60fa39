/** Storm in a part of the map, for a device that is too slow or too small for all of it. */

import { STORM } from '../../api/maps.ts';
import type { CellPoint, Rect } from '../../core/grid.ts';
import { clamp, mix } from '../../core/math.ts';
import { announce } from '../page.ts';
import type { Workspace } from '../workspace.ts';
import type { Tool } from './tool.ts';

const POINTS_A_SIDE = 48;

export function windowOf({ window, process }: Workspace): Rect | undefined {
  return process.water?.windowed ? window : undefined;
}

/** With no centre, Storm has the whole map again. */
export async function placeWindow(workspace: Workspace, centre: CellPoint | undefined): Promise<void> {
  if (!workspace.map) return;
  const { grid, stepper } = workspace.map.terrain;
  const [[x, width], [y, height]] = [grid.width, grid.height].map((side, axis) => {
    const cells = Math.min(workspace.settings.windowCells, side);
    return [clamp(Math.round((centre?.[axis] ?? 0) - cells / 2), 0, side - cells), cells];
  });
  await stepper.confine(centre && { x, y, width, height });
  if (workspace.map?.terrain.stepper === stepper) workspace.window = stepper.window;
  if (centre) workspace.chooseProcess(STORM);
  announce(
    windowOf(workspace)
      ? `Storm runs in ${width} by ${height} cells, from ${x}, ${y}.`
      : 'Storm runs on the whole map.',
  );
}

/** Once round its rim. */
export function outlineOf({ x, y, width, height }: Rect): CellPoint[] {
  const [east, south] = [x + width - 1, y + height - 1];
  const [xs, ys] = [
    [x, east, east, x, x, x],
    [y, y, south, south, y, y],
  ];
  return Array.from({ length: 4 * POINTS_A_SIDE + 1 }, (_, index): CellPoint => {
    const [side, share] = [Math.floor(index / POINTS_A_SIDE), (index / POINTS_A_SIDE) % 1];
    return [mix(xs[side], xs[side + 1], share), mix(ys[side], ys[side + 1], share)];
  });
}

export function windowTool(workspace: Workspace): Tool {
  return {
    label: 'Storm window',
    help: 'Click to run Storm only around there, which is faster on a large map.',
    click: (cell) => placeWindow(workspace, cell),
  };
}
