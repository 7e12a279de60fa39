/**
 * Closed lines around the ground above a level, by marching squares. Every vertex stays on the line between a cell
 * above the level and one that is not, even once smoothed, so no line touches another or itself.
 */
import { InputError } from '../core/errors.ts';
import type { CellPoint, Size } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { clamp } from '../core/math.ts';

export interface Ring {
  /** In cells, and the last is the first. With north up, the higher ground is on the left. */
  readonly points: readonly CellPoint[];
  /** For each side: whether it runs along the map's edge or a void's rim, only to close the line. */
  readonly closing: readonly boolean[];
}

/** From the cell above the level towards the one that is not. */
interface Crossing {
  readonly x: number;
  readonly y: number;
  readonly way: number;
  readonly closing: boolean;
  /** The least and the most that `share` may become. */
  readonly least: number;
  readonly most: number;
  share: number;
}

/** West, south, east, north: each is a left turn from the one before. */
const WAY_X = [-1, 0, 1, 0];
const WAY_Y = [0, 1, 0, -1];
/** A vertex keeps this share of a cell from either centre, which outlasts the rounding of coordinates. */
const CLEARANCE = 0.05;
/** How far smoothing may move a vertex from where the heights put it, in cells. */
const SLACK = 0.25;
const SMOOTHING_ROUNDS = 6;
/** About 400 MB of points. */
const MAX_POINTS = 3_000_000;

const xOf = ({ x, way, share }: Crossing): number => x + WAY_X[way] * share;
const yOf = ({ y, way, share }: Crossing): number => y + WAY_Y[way] * share;

function crossingAt(x: number, y: number, way: number, aboveM: number, belowM: number): Crossing {
  if (Number.isNaN(belowM)) return { x, y, way, closing: true, least: 0.5, most: 0.5, share: 0.5 };
  // A sea with no input lies at sea level, and says nothing of where the shore is.
  const [share, slack] = belowM === 0 ? [0.5, 0.5] : [aboveM / (aboveM - belowM), SLACK];
  const [least, most] = [Math.max(share - slack, CLEARANCE), Math.min(share + slack, 1 - CLEARANCE)];
  return { x, y, way, closing: false, least, most, share: clamp(share, least, most) };
}

/** Slides each vertex towards the line between its neighbours. */
function smooth(ring: readonly Crossing[]): void {
  // An islet of a cell or two would shrink to nothing.
  if (ring.length <= 8) return;
  for (let round = 0; round < SMOOTHING_ROUNDS; round++) {
    for (let i = 0; i < ring.length; i++) {
      const [before, own, after] = [ring[(i || ring.length) - 1], ring[i], ring[(i + 1) % ring.length]];
      if (before.closing || after.closing) continue;
      const [alongX, alongY] = [xOf(after) - xOf(before), yOf(after) - yOf(before)];
      const off = alongX * (yOf(own) - yOf(before)) - alongY * (xOf(own) - xOf(before));
      const perShare = alongX * WAY_Y[own.way] - alongY * WAY_X[own.way];
      own.share = clamp(own.share - (0.5 * off * perShare) / (alongX ** 2 + alongY ** 2), own.least, own.most);
    }
  }
}

/** Along the map's edge only the ends of each run are kept, and they are squared off. */
function ringOf({ width, height }: Size, crossings: readonly Crossing[]): Ring {
  const [points, closing]: [CellPoint[], boolean[]] = [[], []];
  const onEdge = ({ x, y, way }: Crossing): boolean => [x === 0, y === height - 1, x === width - 1, y === 0][way];
  const add = (x: number, y: number, nextCloses: boolean): void => {
    points.push([x, y]);
    closing.push(nextCloses);
  };
  for (const [i, own] of crossings.entries()) {
    const [before, after] = [crossings[(i || crossings.length) - 1], crossings[(i + 1) % crossings.length]];
    if (!own.closing || !onEdge(own)) {
      add(xOf(own), yOf(own), own.closing || (after.closing && !onEdge(after)));
      continue;
    }
    const meet = (other: Crossing): CellPoint =>
      WAY_X[own.way] === 0 ? [xOf(other), yOf(own)] : [xOf(own), yOf(other)];
    if (before.way !== own.way && !onEdge(before)) add(...meet(before), true);
    if (after.way !== own.way) add(...meet(after), after.closing);
  }
  return { points: [...points, points[0]], closing };
}

/** With a level of −Infinity, the outline of all that is not void. Cells that meet only at a corner are apart. */
export function traceLevel({ grid, heights }: Heightmap, levelM: number): Ring[] {
  const { width, height } = grid;
  const above = (x: number, y: number): number =>
    x < 0 || y < 0 || x >= width || y >= height ? NaN : heights[y * width + x] - levelM;
  const westTraced = new Uint8Array(heights.length);
  const rings: Ring[] = [];
  let count = 0;
  for (let start = 0; start < heights.length; start++) {
    if (!(heights[start] > levelM) || westTraced[start] || (heights[start - 1] > levelM && start % width > 0)) continue;
    const crossings: Crossing[] = [];
    let [x, y, way] = [start % width, Math.floor(start / width), 0];
    do {
      if (++count > MAX_POINTS) {
        throw new InputError(
          `The map’s shores have more than ${MAX_POINTS} points. Export a smaller size, or move the sea level.`,
        );
      }
      if (way === 0) westTraced[y * width + x] = 1;
      crossings.push(crossingAt(x, y, way, above(x, y), above(x + WAY_X[way], y + WAY_Y[way])));
      const ahead = (way + 1) & 3;
      if (!(above(x + WAY_X[ahead], y + WAY_Y[ahead]) > 0)) {
        way = ahead;
        continue;
      }
      x += WAY_X[ahead];
      y += WAY_Y[ahead];
      if (above(x + WAY_X[way], y + WAY_Y[way]) > 0) {
        x += WAY_X[way];
        y += WAY_Y[way];
        way = (way + 3) & 3;
      }
    } while (way !== 0 || y * width + x !== start);
    smooth(crossings);
    rings.push(ringOf(grid, crossings));
  }
  return rings;
}
