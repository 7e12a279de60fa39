import type { Land } from './land.ts';
import { distance, type MetrePoint } from './line.ts';
import type { TracedReach } from './traced-reaches.ts';

const MOST_PASSES = 160;

/** From a list that has east and south for each. */
export function placeIn(places: Float64Array, index: number): MetrePoint {
  return [places[2 * index], places[2 * index + 1]];
}

/** The knots of each reach. Where reaches meet, they share one. */
function tie(tracedReaches: readonly TracedReach[]): { chains: number[][]; count: number } {
  const junctions = new Map<string, number>();
  let count = 0;
  const chains = tracedReaches.map(({ points, end }) =>
    points.map((point, index) => {
      const key = index === 0 || (index === points.length - 1 && end === 'river') ? `${point}` : undefined;
      const knot = (key === undefined ? undefined : junctions.get(key)) ?? count++;
      if (key !== undefined) junctions.set(key, knot);
      return knot;
    }),
  );
  return { chains, count };
}

/** The points of all reaches as one graph of knots, so that a river is smoothed as a whole, through its junctions. */
export class Skeleton {
  /** East and south for each knot. */
  readonly places: Float64Array;
  readonly levelsM: Float64Array;
  readonly flows: Float64Array;
  /** The next knot each way along the largest river there, or −1. */
  readonly above: Int32Array;
  readonly below: Int32Array;
  /** The knots of each reach. */
  readonly chains: number[][];

  constructor(
    private readonly land: Land,
    tracedReaches: readonly TracedReach[],
  ) {
    const { chains, count } = tie(tracedReaches);
    this.chains = chains;
    this.places = new Float64Array(2 * count);
    this.levelsM = new Float64Array(count);
    this.flows = new Float64Array(count);
    this.above = new Int32Array(count).fill(-1);
    this.below = new Int32Array(count).fill(-1);
    const { places, levelsM, flows, above, below } = this;
    for (const [index, { points, flows: own }] of tracedReaches.entries()) {
      for (const [i, knot] of chains[index].entries()) {
        places.set(land.toPlace(points[i]), 2 * knot);
        levelsM[knot] = points[i][2];
        flows[knot] = Math.max(flows[knot], own[i]);
      }
    }
    const bySize = [...tracedReaches.keys()].sort(
      (a, b) => tracedReaches[a].dischargeM3PerS - tracedReaches[b].dischargeM3PerS,
    );
    for (const chain of bySize.map((tracedReach) => this.chains[tracedReach])) {
      for (let i = 1; i < chain.length; i++) {
        if (this.crossesSeam(chain[i - 1], chain[i])) continue;
        above[chain[i]] = chain[i - 1];
        below[chain[i - 1]] = chain[i];
      }
    }
    for (const chain of this.chains) {
      for (let i = 1; i < chain.length; i++) {
        if (this.crossesSeam(chain[i - 1], chain[i])) above[chain[i]] = below[chain[i - 1]] = -1;
      }
    }
  }

  crossesSeam(a: number, b: number): boolean {
    return this.land.acrossSeam(placeIn(this.places, a), placeIn(this.places, b));
  }

  /** The fall from a knot to the next, or to it from the one before. */
  gradient(knot: number): number {
    const [a, b] = this.below[knot] < 0 ? [this.above[knot], knot] : [knot, this.below[knot]];
    return a < 0 ? 0 : (this.levelsM[a] - this.levelsM[b]) / distance(placeIn(this.places, a), placeIn(this.places, b));
  }

  /** Blurs values along the rivers, each by a bell whose spread is so many knots. Those at the ends are kept. */
  blur(values: Float64Array, spreads: Float64Array): Float64Array {
    const { above, below } = this;
    const [result, next] = [values.slice(), values.slice()];
    const moving = new Int32Array(values.length);
    let count = 0;
    for (let knot = 0; knot < values.length; knot++) if (above[knot] >= 0 && below[knot] >= 0) moving[count++] = knot;
    for (let pass = 1; pass <= MOST_PASSES && count > 0; pass++) {
      for (let i = 0; i < count; i++) {
        const knot = moving[i];
        next[knot] = (result[above[knot]] + 2 * result[knot] + result[below[knot]]) / 4;
      }
      let kept = 0;
      for (let i = 0; i < count; i++) {
        const knot = moving[i];
        result[knot] = next[knot];
        if (2 * spreads[knot] * spreads[knot] > pass) moving[kept++] = knot;
      }
      count = kept;
    }
    return result;
  }

  /** The places without the grid's steps. What a blur takes away is blurred and put back, so that bends do not shrink. */
  smoothed(spreads: Float64Array): Float64Array {
    const [east, south] = [0, 1].map((axis) => {
      const values = spreads.map((_, knot) => this.places[2 * knot + axis]);
      const once = this.blur(values, spreads);
      const lost = values.map((value, knot) => value - once[knot]);
      return this.blur(lost, spreads).map((value, knot) => value + once[knot]);
    });
    return this.places.map((_, i) => (i & 1 ? south : east)[i >> 1]);
  }
}
