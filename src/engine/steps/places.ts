/** Between a step's places and the cells of one grid. */
import { type CellPoint, type Grid, georeferenceOf, type Rect } from '../../core/grid.ts';
import type { MetrePoint } from '../../landforms/rivers/line.ts';
import type { Place } from './step.ts';

export function cellOf(grid: Grid, [x, y]: Place): CellPoint {
  const { origin, step } = georeferenceOf(grid);
  return [(x - origin[0]) / step[0] - 0.5, (origin[1] - y) / step[1] - 0.5];
}

/** To a thousandth of a cell or better, which keeps a list short and easy to read. */
export function placeOf(grid: Grid, [column, row]: CellPoint, digitsInCell = 3): Place {
  const { origin, step } = georeferenceOf(grid);
  const digits = Math.max(Math.ceil(digitsInCell - Math.log10(Math.min(...step))), 0);
  return [origin[0] + (column + 0.5) * step[0], origin[1] - (row + 0.5) * step[1]].map((own) =>
    Number(own.toFixed(digits)),
  );
}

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
