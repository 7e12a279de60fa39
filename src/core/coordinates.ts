/** Between a map's own coordinates, as in its GeoTIFFs, and the cells of one grid. */
import { type CellPoint, type Grid, georeferenceOf } from './grid.ts';

export function cellOf(grid: Grid, [x, y]: readonly number[]): CellPoint {
  const { origin, step } = georeferenceOf(grid);
  return [(x - origin[0]) / step[0] - 0.5, (origin[1] - y) / step[1] - 0.5];
}

/** To a thousandth of a cell or better, which keeps a list short and easy to read. */
export function placeOf(grid: Grid, [column, row]: CellPoint, digitsInCell = 3): number[] {
  const { origin, step } = georeferenceOf(grid);
  const digits = Math.max(Math.ceil(digitsInCell - Math.log10(Math.min(...step))), 0);
  return [origin[0] + (column + 0.5) * step[0], origin[1] - (row + 0.5) * step[1]].map((own) =>
    Number(own.toFixed(digits)),
  );
}

export function isOnMap(grid: Grid, place: readonly number[]): boolean {
  return cellOf(grid, place).every((own, axis) => own >= -0.5 && own <= (axis ? grid.height : grid.width) - 0.5);
}
