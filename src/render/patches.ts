/**
 * Level of detail: the ground is drawn as equal patches of quads, twice as large at each doubling of the distance.
 * Near the end of its range a patch's odd vertices slide onto its even ones, so levels meet with no crack or pop.
 */
import { vec4 } from 'wgpu-matrix';
import type { Size } from '../core/grid.ts';
import { clamp } from '../core/math.ts';

export const PATCH_QUADS = 16;
/** With a ring of vertices around the patch, which drop to make the walls at the map's edge. */
export const PATCH_VERTICES = PATCH_QUADS + 3;
/** The share of its range at which a patch starts to slide. */
export const MORPH_START = 0.75;
/** Below this, a patch could border on one that has already started to slide to a third level. */
export const MIN_RANGE = 96;

/** Beyond the map's edge, each cell further out counts as so many more of distance. A short range allows few, or levels would crack. */
export function coarseningOf(range: number, stretch: number): number {
  return clamp(range / (MIN_RANGE * stretch) - 1, 0, 8);
}

export interface PatchQuery {
  readonly size: Size;
  /** How far beyond the map's edges there are patches too. With 0 it has walls. */
  readonly reach?: number;
  readonly coarsening?: number;
  readonly cellScale: readonly [number, number];
  /** x and y of the eye, and a height above the ground that is the same for every patch. */
  readonly viewpoint: readonly [number, number, number];
  /** The distance up to which every cell has its own vertex. */
  readonly range: number;
  readonly zRange: readonly [number, number];
  /** z below all ground but the walls, and above all that the camera can see. */
  readonly floor: number;
  readonly ceiling: number;
  readonly viewProjection: Float32Array;
}

export function patchIndices(): Uint16Array<ArrayBuffer> {
  const indices: number[] = [];
  for (let y = 0; y < PATCH_VERTICES - 1; y++) {
    for (let x = 0; x < PATCH_VERTICES - 1; x++) {
      const [north, south] = [y * PATCH_VERTICES + x, (y + 1) * PATCH_VERTICES + x];
      indices.push(north, south, south + 1, north, south + 1, north + 1);
    }
  }
  return new Uint16Array(indices);
}

function outOfSight(xs: number[], ys: number[], zs: number[], { viewProjection }: PatchQuery): boolean {
  const corners = xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => vec4.transformMat4([x, y, z, 1], viewProjection))));
  return [0, 1].some((axis) => [-1, 1].some((side) => corners.every((corner) => side * corner[axis] > corner[3])));
}

/** The patches in sight, nearest first: the first cell's x and y, and the cells between vertices. */
export function selectPatches(query: PatchQuery): Float32Array<ArrayBuffer> {
  const { size, cellScale, viewpoint, range, zRange, floor, ceiling, reach = 0, coarsening = 0 } = query;
  const [east, south] = [reach / cellScale[0], reach / -cellScale[1]];
  const [right, bottom] = [size.width - 1 + east, size.height - 1 + south];
  const patches: { distance: number; patch: number[] }[] = [];
  const visit = (x: number, y: number, spacing: number): void => {
    const side = spacing * PATCH_QUADS;
    if (x >= right || y >= bottom || x + side <= -east || y + side <= -south) return;
    const xs = [x, Math.min(x + side, right)].map((cell) => cell * cellScale[0]);
    const ys = [Math.min(y + side, bottom), y].map((cell) => cell * cellScale[1]);
    const walled = reach === 0 && (x === 0 || y === 0 || x + side >= right || y + side >= bottom);
    if (outOfSight(xs, ys, [walled ? zRange[0] : floor, Math.min(zRange[1], ceiling)], query)) return;
    const gap = ([low, high]: number[], at: number): number => Math.max(low - at, at - high, 0);
    const beyond = Math.hypot(
      Math.max(-x - side, x - size.width + 1, 0) * cellScale[0],
      Math.max(-y - side, y - size.height + 1, 0) * cellScale[1],
    );
    const distance = Math.hypot(gap(xs, viewpoint[0]), gap(ys, viewpoint[1]), viewpoint[2]) + coarsening * beyond;
    if (spacing === 1 || distance >= (range * spacing) / 2) patches.push({ distance, patch: [x, y, spacing] });
    else for (let k = 0; k < 4; k++) visit(x + ((k & 1) * side) / 2, y + ((k >> 1) * side) / 2, spacing / 2);
  };
  const widest = 2 ** Math.max(0, Math.ceil(Math.log2(Math.max(size.width, size.height) / PATCH_QUADS)));
  for (const y of [-1, 0, 1])
    for (const x of [-1, 0, 1]) visit(x * widest * PATCH_QUADS, y * widest * PATCH_QUADS, widest);
  return new Float32Array(patches.sort((a, b) => a.distance - b.distance).flatMap(({ patch }) => patch));
}
