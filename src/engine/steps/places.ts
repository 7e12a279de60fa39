/** Between a step's places and the cells of one grid. */
import { cellOf, placeOf } from '../../core/coordinates.ts';
import type { Grid, Rect } from '../../core/grid.ts';
import type { MetrePoint } from '../../landforms/rivers/line.ts';
import type { Place } from './step.ts';

export function metresOf(grid: Grid, place: Place): MetrePoint {
  const [column, row] = cellOf(grid, place);
  return [(column + 0.5) * grid.cellSizeM[0], (row + 0.5) * grid.cellSizeM[1]];
}

export function cornersOf(grid: Grid, { x, y, width, height }: Rect): Place[] {
  return [placeOf(grid, [x - 0.5, y + height - 0.5]), placeOf(grid, [x + width - 0.5, y - 0.5])];
}

export function rectOf(grid: Grid, corners: readonly Place[]): Rect {
  const [a, b] = corners.map((corner) => cellOf(grid, corner).map((own) => Math.round(own + 0.5)));
  return {
    x: Math.min(a[0], b[0]),
    y: Math.min(a[1], b[1]),
    width: Math.abs(b[0] - a[0]),
    height: Math.abs(b[1] - a[1]),
  };
}
