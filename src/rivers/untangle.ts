/**
 * Keeps curved rivers from crossing or leaving dry land. The paths from cell to cell do neither, so wherever a curve
 * does, it is drawn back towards its path: first its meanders go, and then its smoothing. That always ends.
 */
import { mix } from '../core/math.ts';
import type { Place } from './line.ts';
import type { Skeleton } from './skeleton.ts';

/** A knot's slack is 0 on its path, 1 on the smooth axis, and this with its whole meander. */
const FULL_SLACK = 2;
const TIGHTENING = 1 / 3;

/** A point of a curve, a share of the way from one knot to the next. */
export interface Bead {
  readonly from: number;
  readonly to: number;
  readonly share: number;
  readonly axis: Place;
  readonly swing: Place;
  /** Whether the piece from the bead before is tested against other pieces, and against the land. */
  readonly solid: boolean;
  readonly ashore: boolean;
}

export interface Bounds {
  /** The distance between knots. */
  readonly stepM: number;
  /** For each knot, over how many knots its meander may die away. */
  readonly fades: readonly number[];
  forbids(place: Place, knot: number): boolean;
}

function side(a: Place, b: Place, c: Place): number {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

export function crosses(a: Place, b: Place, c: Place, d: Place): boolean {
  return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
}

/** Where each bead ends up. */
export function untangle(skeleton: Skeleton, beads: readonly Bead[], { stepM, fades, forbids }: Bounds): Place[] {
  const slack = new Float64Array(skeleton.places.length).fill(FULL_SLACK);
  const used = new Float64Array(beads.length).fill(NaN);
  const places: Place[] = [];
  /** Pieces by square of the map. One that has moved is listed where it was too, which does no harm. */
  const squares = new Map<number, number[]>();

  const place = ({ from, to, share, axis, swing }: Bead, own: number): Place => {
    const at = (k: number): number =>
      own >= 1
        ? axis[k] + (own - 1) * swing[k]
        : mix(mix(skeleton.places[from][k], skeleton.places[to][k], share), axis[k], own);
    return own === 0 && share === 1 ? skeleton.places[to] : [at(0), at(1)];
  };
  const eachSquare = (piece: number, visit: (pieces: number[]) => void): void => {
    const [a, b] = [places[piece - 1], places[piece]];
    for (let y = Math.floor(Math.min(a[1], b[1]) / stepM); y * stepM <= Math.max(a[1], b[1]); y++) {
      for (let x = Math.floor(Math.min(a[0], b[0]) / stepM); x * stepM <= Math.max(a[0], b[0]); x++) {
        const key = y * 2 ** 14 + x;
        if (!squares.has(key)) squares.set(key, []);
        visit(squares.get(key) as number[]);
      }
    }
  };
  const strays = (piece: number): boolean => {
    const [a, b] = [places[piece - 1], places[piece]];
    const samples = Math.ceil((4 * (Math.abs(b[0] - a[0]) + Math.abs(b[1] - a[1]))) / stepM);
    for (let i = 0; i <= samples; i++) {
      if (forbids([mix(a[0], b[0], i / samples), mix(a[1], b[1], i / samples)], beads[piece].from)) return true;
    }
    return false;
  };
  const tighten = (knot: number, to: number): void => {
    slack[knot] = Math.min(slack[knot], to);
    for (const way of [skeleton.above, skeleton.below]) {
      let most = to;
      for (let other = way[knot]; other >= 0; other = way[other]) {
        most += most < 1 ? 0.5 : 1 / fades[other];
        if (slack[other] <= most) break;
        slack[other] = most;
      }
    }
  };

  for (;;) {
    const moved: number[] = [];
    for (let i = 0; i < beads.length; i++) {
      const { from, to, share } = beads[i];
      const own = share === 1 ? slack[to] : mix(slack[from], slack[to], share);
      if (own === used[i]) continue;
      used[i] = own;
      places[i] = place(beads[i], own);
      if (beads[i].solid && moved[moved.length - 1] !== i) moved.push(i);
      if (beads[i + 1]?.solid) moved.push(i + 1);
    }
    for (const piece of moved) eachSquare(piece, (pieces) => pieces.push(piece));
    const faulty = new Set<number>();
    const looseness = (piece: number): number => Math.max(slack[beads[piece].from], slack[beads[piece].to]);
    const blame = (piece: number): unknown => faulty.add(beads[piece].from).add(beads[piece].to);
    for (const piece of moved) {
      if (beads[piece].ashore && looseness(piece) > 0 && strays(piece)) blame(piece);
      eachSquare(piece, (pieces) => {
        for (const other of pieces) {
          if (!crosses(places[piece - 1], places[piece], places[other - 1], places[other])) continue;
          blame(piece);
          blame(other);
        }
      });
    }
    const tightened = [...faulty].filter((knot) => slack[knot] > 0).map((knot) => [knot, slack[knot] - TIGHTENING]);
    if (tightened.length === 0) return places;
    for (const [knot, to] of tightened) tighten(knot, to < 1e-6 ? 0 : to);
  }
}
