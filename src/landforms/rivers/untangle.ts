/**
 * Keeps curved rivers from crossing or leaving dry land. The paths from cell to cell do neither, so wherever a curve
 * does, it is drawn back towards its path: first its meanders go, and then its smoothing. That always ends.
 */
import { mix } from '../../core/math.ts';
import type { CurvePoints } from './curve-points.ts';
import type { MetrePoint } from './line.ts';
import type { Skeleton } from './skeleton.ts';
import { SpatialHash } from './spatial-hash.ts';

/** A knot's slack is 0 on its path, 1 on the smooth axis, and this with its whole meander. */
const FULL_SLACK = 2;
const TIGHTENING = 1 / 3;

export interface Bounds {
  /** The distance between knots. */
  readonly stepM: number;
  /** For each knot, over how many knots its meander may die away. */
  readonly fades: Float64Array;
  forbids(place: MetrePoint, knot: number): boolean;
}

/** Whether the ends of one piece lie on either side of another's line. A piece runs to its curve point from the one before. */
function straddles(places: Float64Array, piece: number, line: number): boolean {
  const x = places[2 * line - 2];
  const y = places[2 * line - 1];
  const east = places[2 * line] - x;
  const south = places[2 * line + 1] - y;
  const before = east * (places[2 * piece - 1] - y) - south * (places[2 * piece - 2] - x);
  return before * (east * (places[2 * piece + 1] - y) - south * (places[2 * piece] - x)) < 0;
}

/** Where each curve point ends up: east and south for each. */
export function untangle(
  skeleton: Skeleton,
  curvePoints: CurvePoints,
  { stepM, fades, forbids }: Bounds,
): Float64Array {
  const { count, from, to, share, axis, swing, solid, ashore } = curvePoints;
  const slack = new Float64Array(fades.length).fill(FULL_SLACK);
  const used = new Float64Array(count).fill(NaN);
  const places = new Float64Array(2 * count);
  /** A piece that has moved is listed where it was too, which does no harm. */
  const squares = new SpatialHash(count);

  const place = (curvePoint: number, own: number): void => {
    for (let k = 0, at = 2 * curvePoint; k < 2; k++, at++) {
      if (own >= 1) {
        places[at] = axis[at] + (own - 1) * swing[at];
        continue;
      }
      const end = skeleton.places[2 * to[curvePoint] + k];
      const onPath = mix(skeleton.places[2 * from[curvePoint] + k], end, share[curvePoint]);
      places[at] = own === 0 && share[curvePoint] === 1 ? end : mix(onPath, axis[at], own);
    }
  };
  const eachSquare = (piece: number, visit: (square: number) => void): void => {
    const west = Math.floor(Math.min(places[2 * piece - 2], places[2 * piece]) / stepM);
    const north = Math.floor(Math.min(places[2 * piece - 1], places[2 * piece + 1]) / stepM);
    const eastM = Math.max(places[2 * piece - 2], places[2 * piece]);
    const southM = Math.max(places[2 * piece - 1], places[2 * piece + 1]);
    for (let y = north; y * stepM <= southM; y++) for (let x = west; x * stepM <= eastM; x++) visit(y * 2 ** 14 + x);
  };
  const strays = (piece: number): boolean => {
    const [x0, y0, x1, y1] = [places[2 * piece - 2], places[2 * piece - 1], places[2 * piece], places[2 * piece + 1]];
    const samples = Math.ceil((4 * (Math.abs(x1 - x0) + Math.abs(y1 - y0))) / stepM);
    for (let i = 0; i <= samples; i++) {
      if (forbids([mix(x0, x1, i / samples), mix(y0, y1, i / samples)], from[piece])) return true;
    }
    return false;
  };
  const tighten = (knot: number, limit: number): void => {
    slack[knot] = Math.min(slack[knot], limit);
    for (const way of [skeleton.above, skeleton.below]) {
      let most = limit;
      for (let other = way[knot]; other >= 0; other = way[other]) {
        most += most < 1 ? 0.5 : 1 / fades[other];
        if (slack[other] <= most) break;
        slack[other] = most;
      }
    }
  };

  const scratch = new Int32Array(count);
  for (;;) {
    let end = 0;
    for (let i = 0; i < count; i++) {
      const own = share[i] === 1 ? slack[to[i]] : mix(slack[from[i]], slack[to[i]], share[i]);
      if (own === used[i]) continue;
      used[i] = own;
      place(i, own);
      if (solid[i] && scratch[end - 1] !== i) scratch[end++] = i;
      if (solid[i + 1]) scratch[end++] = i + 1;
    }
    const moved = scratch.subarray(0, end);
    for (const piece of moved) eachSquare(piece, (square) => squares.add(square, piece));
    const faulty = new Set<number>();
    const blame = (piece: number): unknown => faulty.add(from[piece]).add(to[piece]);
    for (const piece of moved) {
      if (ashore[piece] && Math.max(slack[from[piece]], slack[to[piece]]) > 0 && strays(piece)) blame(piece);
      const crosses = (other: number): boolean => straddles(places, other, piece) && straddles(places, piece, other);
      eachSquare(piece, (square) => {
        for (const other of squares.find(square, crosses)) {
          blame(piece);
          blame(other);
        }
      });
    }
    const tightened = [...faulty].filter((knot) => slack[knot] > 0).map((knot) => [knot, slack[knot] - TIGHTENING]);
    if (tightened.length === 0) return places;
    for (const [knot, limit] of tightened) tighten(knot, limit < 1e-6 ? 0 : limit);
  }
}
