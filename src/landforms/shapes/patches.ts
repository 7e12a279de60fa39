/** Cuts the cells that a mould reaches into rectangles, each with only the part of the line that is near it. */
import { type Grid, type Rect, sharedRect, wholeRect } from '../../core/grid.ts';
import { MOULDS, type MouldUniforms } from './mould.ts';
import type { Mould } from './plan.ts';

/** About this many rectangles span a mould's longer side. */
const ACROSS = 8;
const LEAST_SIDE = 32;

export interface MouldPatches {
  /** The texels of `LINE`. */
  readonly line: Float32Array;
  /** They do not overlap. */
  readonly patches: readonly { readonly rect: Rect; readonly p: MouldUniforms }[];
}

/** `turns` moves it east by so many widths of a map that wraps. */
export function patchesOf(grid: Grid, { line, levelsM, p }: Mould, seaLevel: number, turns = 0): MouldPatches {
  const { cellSizeM } = grid;
  const reach = cellSizeM.map((sideM) => (p.floorM + p.sideM[1] + p.wanderM) / sideM + 1);
  const cells = line.map(([x, y]) => [x / cellSizeM[0] - 0.5 + turns * grid.width, y / cellSizeM[1] - 0.5]);
  const around = (points: readonly number[][]): Rect => {
    const [x, y] = reach.map((own, axis) => Math.floor(Math.min(...points.map((point) => point[axis])) - own));
    const [east, south] = reach.map((own, axis) => Math.ceil(Math.max(...points.map((point) => point[axis])) + own));
    return { x, y, width: east - x, height: south - y };
  };
  const table = Float32Array.from(line.flatMap((place, i) => [...place, levelsM[i], 0]));
  const whole = sharedRect(around(cells), wholeRect(grid));
  const patches: MouldPatches['patches'][number][] = [];
  if (!whole) return { line: table, patches };
  const closed = p.kind >= MOULDS.PLATEAU_MOULD;
  const side = closed ? Infinity : Math.max(Math.ceil(Math.max(whole.width, whole.height) / ACROSS), LEAST_SIDE);
  const reached = cells.slice(1).map((point, i) => around([cells[i], point]));
  for (let y = whole.y; y < whole.y + whole.height; y += side) {
    for (let x = whole.x; x < whole.x + whole.width; x += side) {
      const rect = sharedRect({ x, y, width: side, height: side }, whole) as Rect;
      const near = (own: Rect): boolean => closed || sharedRect(own, rect) !== undefined;
      const points = [reached.findIndex(near), reached.findLastIndex(near) + 1];
      if (points[0] >= 0) patches.push({ rect, p: { ...p, west: turns * grid.width, cellSizeM, points, seaLevel } });
    }
  }
  return { line: table, patches };
}
