/** Finer grids on a map. All places here are in the map's cells, from its north-west corner. */
import { InputError } from '../../core/errors.ts';
import { type Grid, georeferenceOf, type Rect, type Size } from '../../core/grid.ts';

/** Past this, a float no longer tells places within a cell apart. */
export const MAX_WORLD_SIDE = 2 ** 18;
/** A lattice's place is rounded to this share of a cell, so that boxes which are meant to share one do. */
const PHASE_STEPS = 256;

type Pair = readonly [x: number, y: number];

/** Cell (i, j) has its north-west corner at (i + phase) × step, and so on. A phase is above −1 and at most 0. */
export interface Lattice {
  readonly step: Pair;
  readonly phase: Pair;
}

/** Some cells of a lattice. */
export interface Window extends Lattice {
  readonly rect: Rect;
}

/** The cells of `size` that fill a box. */
export function windowOver(box: Rect, size: Size): Window {
  const [x, y] = [
    [box.x, box.width / size.width],
    [box.y, box.height / size.height],
  ].map(([start, step]) => {
    const first = Math.round((PHASE_STEPS * start) / step) / PHASE_STEPS;
    return { step: Math.fround(step), first: Math.ceil(first) + 0, phase: first - Math.ceil(first) };
  });
  return { step: [x.step, y.step], phase: [x.phase, y.phase], rect: { ...size, x: x.first, y: y.first } };
}

/** The whole map on a lattice. Its sides need not be whole. */
export function worldOn(map: Grid, { step }: Lattice): Grid {
  const place = georeferenceOf(map);
  const sideOf = (cells: number): number =>
    Math.abs(cells / Math.round(cells) - 1) < 2e-7 ? Math.round(cells) : cells;
  return {
    width: sideOf(map.width / step[0]),
    height: sideOf(map.height / step[1]),
    cellSizeM: [map.cellSizeM[0] * step[0], map.cellSizeM[1] * step[1]],
    georeference: { ...place, step: [place.step[0] * step[0], place.step[1] * step[1]] },
  };
}

export function checkZoom(map: Grid, lattice: Lattice): void {
  const { width, height } = worldOn(map, lattice);
  const side = Math.round(Math.max(width, height));
  if (side <= MAX_WORLD_SIDE) return;
  throw new InputError(
    `Cells that fine would make the whole map ${side.toLocaleString('en')} across, and the limit is ${MAX_WORLD_SIDE.toLocaleString('en')}. Choose fewer cells or a larger region, and then a region of that.`,
  );
}

/** Where the middle of a lattice's cell lies along an axis. */
export function centreOn({ step, phase }: Lattice, axis: number, cell: number): number {
  return (cell + 0.5 + phase[axis]) * step[axis];
}

/** Each is twice as fine as the one before, but for the last. None, if the lattice is hardly finer than the map. */
export function latticesDownTo(last: Lattice): Lattice[] {
  const zoom = 1 / Math.sqrt(last.step[0] * last.step[1]);
  if (zoom < 1.05) return [];
  const lattices: Lattice[] = [];
  for (let times = 2; 1.2 * times < zoom; times *= 2) lattices.push({ step: [1 / times, 1 / times], phase: [0, 0] });
  return [...lattices, last];
}

/** The cells of `other` under a window, with so many more on each side. */
export function cellsUnder({ rect, ...own }: Window, other: Lattice, margin: number): Rect {
  const [[x, width], [y, height]] = [
    [rect.x, rect.width],
    [rect.y, rect.height],
  ].map(([first, count], axis) => {
    const on = (cell: number): number => centreOn(own, axis, cell) / other.step[axis] - other.phase[axis];
    const start = Math.floor(on(first)) - margin;
    return [start, Math.floor(on(first + count - 1)) + 1 + margin - start];
  });
  return { x, y, width, height };
}

export const OWN_CELLS: Lattice = { step: [1, 1], phase: [0, 0] };

/** A window, with the cells of another lattice in place of the map's. */
export function relativeTo({ step, phase }: Lattice, window: Window): Window {
  const [x, y] = [0, 1].map((axis) => window.step[axis] / step[axis]);
  return { rect: window.rect, step: [x, y], phase: [window.phase[0] - phase[0] / x, window.phase[1] - phase[1] / y] };
}
