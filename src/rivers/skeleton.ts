import type { Land } from './land.ts';
import { distance, type Place } from './line.ts';
import type { Strand } from './strands.ts';

const MOST_PASSES = 160;

/** The points of all strands as one graph of knots, so that a river is smoothed as a whole, through its junctions. */
export class Skeleton {
  readonly places: Place[] = [];
  readonly levelsM: number[] = [];
  readonly flows: number[] = [];
  /** The next knot each way along the largest river there, or −1. */
  readonly above: number[] = [];
  readonly below: number[] = [];
  /** The knots of each strand. */
  readonly chains: number[][];

  constructor(
    private readonly land: Land,
    strands: readonly Strand[],
  ) {
    const { places, levelsM, flows, above, below } = this;
    const junctions = new Map<string, number>();
    this.chains = strands.map(({ points, flows: own, end }) =>
      points.map((point, index) => {
        const key = index === 0 || (index === points.length - 1 && end === 'river') ? `${point}` : undefined;
        const knot = (key === undefined ? undefined : junctions.get(key)) ?? places.length;
        if (key !== undefined) junctions.set(key, knot);
        places[knot] = land.toPlace(point);
        levelsM[knot] = point[2];
        flows[knot] = Math.max(flows[knot] ?? 0, own[index]);
        above[knot] = below[knot] = -1;
        return knot;
      }),
    );
    const bySize = [...strands.keys()].sort((a, b) => strands[a].dischargeM3PerS - strands[b].dischargeM3PerS);
    for (const chain of bySize.map((strand) => this.chains[strand])) {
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
    return this.land.acrossSeam(this.places[a], this.places[b]);
  }

  /** The fall from a knot to the next, or to it from the one before. */
  gradient(knot: number): number {
    const [a, b] = this.below[knot] < 0 ? [this.above[knot], knot] : [knot, this.below[knot]];
    return a < 0 ? 0 : (this.levelsM[a] - this.levelsM[b]) / distance(this.places[a], this.places[b]);
  }

  /** Blurs values along the rivers, each by a bell whose spread is so many knots. Those at the ends are kept. */
  blur(values: ArrayLike<number>, spreads: readonly number[]): Float64Array {
    const { above, below } = this;
    const result = Float64Array.from(values);
    const next = result.slice();
    const passes = spreads.map((spread) => Math.min(2 * spread * spread, MOST_PASSES));
    let moving = [...passes.keys()].filter((knot) => above[knot] >= 0 && below[knot] >= 0);
    for (let pass = 1; moving.length > 0; pass++) {
      for (const knot of moving) next[knot] = (result[above[knot]] + 2 * result[knot] + result[below[knot]]) / 4;
      for (const knot of moving) result[knot] = next[knot];
      moving = moving.filter((knot) => passes[knot] > pass);
    }
    return result;
  }

  /** The places without the grid's steps. What a blur takes away is blurred and put back, so that bends do not shrink. */
  smoothed(spreads: readonly number[]): Place[] {
    const [east, south] = [0, 1].map((axis) => {
      const values = this.places.map((place) => place[axis]);
      const once = this.blur(values, spreads);
      const lost = values.map((value, knot) => value - once[knot]);
      return this.blur(lost, spreads).map((value, knot) => value + once[knot]);
    });
    return this.places.map((_, knot) => [east[knot], south[knot]]);
  }
}
