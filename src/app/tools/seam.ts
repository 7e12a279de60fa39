import type { Terrain } from '../../api/index.ts';
import type { CellPoint } from '../../core/grid.ts';

/** On a map that wraps, `place` moved by whole widths to lie nearest to `other`, so that a line takes the short way. */
export function nearestCopy({ grid, parameters }: Terrain, [x, y]: CellPoint, other: CellPoint): CellPoint {
  return [parameters.edges === 'wrapped' ? x - grid.width * Math.round((x - other[0]) / grid.width) : x, y];
}
