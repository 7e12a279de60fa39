/**
 * A map's streams as curves, one from each of their cells to its receiver. Each level of refinement bends them as it bends
 * its ground, until they are wider than its bends. A curve follows from its place alone, so it is the same in any window.
 */
import { cellAreaM2, meanCellSizeM, type Rect } from '../../core/grid.ts';
import { mix, smoothstep } from '../../core/math.ts';
import { solidFractal } from '../../core/noise.ts';
import { WIDTH_PER_ROOT_DISCHARGE } from '../../drainage/parameters.ts';
import { directionOf, donorsOf, NO_GROUND, SEA, STEP_X, STEP_Y, SUBMERGED } from '../../drainage/routes.ts';
import { BEND_FREQUENCY } from '../refine/enlarge.ts';
import { placeAt } from '../refine/place.ts';
import type { Parent } from './parent.ts';

/** A cell lies on a stream if this many drain through it. */
const STREAM_CELLS = 16;
/** A stream's bed lies below its cell's mean height, by this share of its fall to the next. */
const INCISION = 0.3;
/** On a plain, bends of about ten widths are this many times larger. */
const MEANDERS = 3;
/** Points lie about this many of the last level's cells apart, or this share of the stream's width. */
const [SPACING_CELLS, SPACING_WIDTHS] = [1.5, 0.25];
/** A mouth's channel is kept open for so many cells out to sea, or a finer coast could shut a narrow inlet. */
const OUTFALL_CELLS = 4;
/** How far a curve may lie from its cell. */
export const STREAM_REACH_CELLS = 4 + OUTFALL_CELLS;

/** How one level bends the ground. */
export interface Bend {
  readonly cellM: number;
  /** In the map's cells. */
  readonly amplitude: number;
  readonly cellsPerUnit: number;
  readonly seed: number;
}

export interface StreamPoint {
  /** In the map's cells, from its north-west corner. */
  readonly x: number;
  readonly y: number;
  /** Of the water. */
  readonly levelM: number;
  readonly dischargeM3PerS: number;
}

export interface StreamPiece {
  /** The cell that it leaves, and its receiver. */
  readonly from: readonly [number, number];
  readonly to: readonly [number, number];
  readonly points: readonly StreamPoint[];
  readonly areaM2: number;
  /** It begins or ends under a lake or the sea. */
  readonly drowned: boolean;
  /** If it ends in the sea, the way on from there to deeper water. */
  readonly outfall?: readonly StreamPoint[];
}

interface Node extends StreamPoint {
  readonly way: readonly [number, number];
  /** The neighbour that its largest donor is, or −1. */
  readonly donor: number;
  /** From 0 for a torrent to 1 on a plain. */
  readonly gentle: number;
  readonly drowned: boolean;
}

export function widthOf(dischargeM3PerS: number): number {
  return WIDTH_PER_ROOT_DISCHARGE * Math.sqrt(dischargeM3PerS);
}

function nodeAt(parent: Parent, x: number, y: number): Node {
  const { routes, areas, levels, discharge } = parent.layers;
  const cell = parent.indexOf(x, y);
  const route = routes[cell];
  const beside = (k: number): number => parent.indexOf(x + STEP_X[k], y + STEP_Y[k]);
  const receiver = directionOf(route);
  let donor = -1;
  for (let k = 0; k < 8; k++)
    if (donorsOf(route) & (1 << k) && (donor < 0 || areas[beside(k)] > areas[beside(donor)])) donor = k;
  const [out, back] = [receiver, donor].map((k) => (k < 0 ? undefined : [STEP_X[k], STEP_Y[k]]));
  const [ahead, behind] = [out ?? back?.map((own) => -own) ?? [0, 0], back ?? out?.map((own) => -own) ?? [0, 0]];
  const levelOf = (own: number): number => Math.max(levels[own], parent.seaLevelM);
  const fallM = receiver < 0 || routes[beside(receiver)] & NO_GROUND ? 0 : levelOf(cell) - levelOf(beside(receiver));
  const drowned = (route & (SUBMERGED | SEA)) !== 0;
  // The sill of a lake must hold.
  const sill = drowned || (donor >= 0 && (routes[beside(donor)] & SUBMERGED) !== 0);
  return {
    x: x + 0.5 + (ahead[0] + behind[0]) / 4,
    y: y + 0.5 + (ahead[1] + behind[1]) / 4,
    way: [(ahead[0] - behind[0]) / 2, (ahead[1] - behind[1]) / 2],
    levelM: levelOf(cell) - (sill ? 0 : INCISION * fallM),
    dischargeM3PerS: Math.max(discharge[cell], 0),
    donor,
    gentle: 1 - smoothstep(0.002, 0.01, fallM / meanCellSizeM(parent.grid)),
    drowned,
  };
}

/** Moves a place as the levels move the ground under it. */
function bent(parent: Parent, bends: readonly Bend[], place: number[], widthM: number, gentle: number): number[] {
  const { grid, wrap } = parent;
  for (const { cellM, amplitude, cellsPerUnit, seed } of bends) {
    const cells = widthM / cellM;
    if (cells > 4) break;
    const meandering = gentle * smoothstep(0.3, 0.8, cells) * (1 - smoothstep(1.2, 2.5, cells));
    const size = Math.min(amplitude * (1 - smoothstep(2, 4, cells) + MEANDERS * meandering), 1);
    const solid = placeAt(grid, wrap, place[0], place[1]);
    for (const axis of [0, 1])
      place[axis] -= size * solidFractal(solid, BEND_FREQUENCY * cellsPerUnit, 1, 1, seed + axis);
  }
  return place;
}

function pointsBetween(parent: Parent, bends: readonly Bend[], from: Node, to: Node, main: boolean): StreamPoint[] {
  const mapCellM = meanCellSizeM(parent.grid);
  const [fromM, toM] = [from, to].map(({ dischargeM3PerS }) => widthOf(dischargeM3PerS));
  const spacingM = Math.max(
    SPACING_CELLS * (bends.at(-1)?.cellM ?? mapCellM),
    SPACING_WIDTHS * Math.min(fromM, mapCellM),
  );
  const count = Math.ceil((mapCellM * Math.hypot(to.x - from.x, to.y - from.y)) / spacingM) || 1;
  const arrival = main ? to.way : [to.x - from.x, to.y - from.y];
  return Array.from({ length: count + 1 }, (_, i) => {
    const t = i / count;
    const on = (first: number, last: number, axis: number): number =>
      mix(first, last, t * t * (3 - 2 * t)) + t * (1 - t) * ((1 - t) * from.way[axis] - t * arrival[axis]);
    // A tributary is bent as its river is where they meet.
    const widthM = mix(fromM, toM, t ** 4);
    const place = i === count ? [to.x, to.y] : [on(from.x, to.x, 0), on(from.y, to.y, 1)];
    const [x, y] = bent(parent, bends, place, i === count ? toM : widthM, mix(from.gentle, to.gentle, t));
    return { x, y, levelM: mix(from.levelM, to.levelM, t), dischargeM3PerS: from.dischargeM3PerS };
  });
}

function outfallFrom(parent: Parent, bends: readonly Bend[], [x, y]: readonly number[], mouth: Node): StreamPoint[] {
  const depthAt = (east: number, south: number): number =>
    parent.seaLevelM - parent.layers.heights[parent.indexOf(east, south)];
  const points: StreamPoint[] = [];
  for (let [from, step] = [mouth, 0]; step < OUTFALL_CELLS; step++) {
    const depths = STEP_X.map((east, k) => depthAt(x + east, y + STEP_Y[k]));
    const k = depths.indexOf(Math.max(...depths));
    if (depths[k] <= depthAt(x, y)) break;
    [x, y] = [x + STEP_X[k], y + STEP_Y[k]];
    const to: Node = {
      ...from,
      x: x + 0.5,
      y: y + 0.5,
      way: [STEP_X[k], STEP_Y[k]],
      levelM: parent.seaLevelM - depths[k] / 10,
    };
    points.push(...pointsBetween(parent, bends, from, to, true));
    from = to;
  }
  return points;
}

/** Those that leave these cells of the map, and carry at least so much. */
export function* streamsIn(
  parent: Parent,
  { x: west, y: north, width, height }: Rect,
  bends: readonly Bend[],
  leastM3PerS = 0,
): Generator<StreamPiece> {
  const { grid, wrap, layers } = parent;
  const { routes, areas, discharge } = layers;
  const leastM2 = STREAM_CELLS * cellAreaM2(grid);
  const [first, last] = wrap ? [west, west + width] : [Math.max(west, 0), Math.min(west + width, grid.width)];
  for (let y = Math.max(north, 0); y < Math.min(north + height, grid.height); y++) {
    for (let x = first; x < last; x++) {
      const cell = parent.indexOf(x, y);
      const k = directionOf(routes[cell]);
      if (k < 0 || areas[cell] < leastM2 || Math.max(discharge[cell], 0) < leastM3PerS) continue;
      const to = [x + STEP_X[k], y + STEP_Y[k]] as const;
      if (routes[parent.indexOf(...to)] & NO_GROUND) continue;
      const [a, b] = [nodeAt(parent, x, y), nodeAt(parent, ...to)];
      const main = b.donor === (k ^ 4);
      const points = pointsBetween(parent, bends, a, b, main);
      const outfall =
        routes[parent.indexOf(...to)] & SEA
          ? outfallFrom(parent, bends, to, { ...b, dischargeM3PerS: a.dischargeM3PerS })
          : undefined;
      yield { from: [x, y], to, points, areaM2: areas[cell], drowned: a.drowned || b.drowned, outfall };
    }
  }
}
