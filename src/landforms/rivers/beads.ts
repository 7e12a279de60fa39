/** The points of all curves, as columns of numbers: a large map has millions, and objects would take a gigabyte. */
import type { Place } from './line.ts';

/** A point of a curve, a share of the way from one knot to the next. */
export interface Bead {
  readonly from: number;
  readonly to: number;
  readonly share: number;
  /** How many of its strand's points it is past. */
  readonly step: number;
  readonly axis: Place;
  readonly swing: Place;
  /** Whether the piece from the bead before is tested against other pieces, and against the land. */
  readonly solid: boolean;
  readonly ashore: boolean;
}

export class Beads {
  count = 0;
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly share: Float64Array;
  readonly step: Float64Array;
  /** East and south for each. */
  readonly axis: Float64Array;
  readonly swing: Float64Array;
  readonly solid: Uint8Array;
  readonly ashore: Uint8Array;

  constructor(room: number) {
    this.from = new Int32Array(room);
    this.to = new Int32Array(room);
    this.share = new Float64Array(room);
    this.step = new Float64Array(room);
    this.axis = new Float64Array(2 * room);
    this.swing = new Float64Array(2 * room);
    this.solid = new Uint8Array(room);
    this.ashore = new Uint8Array(room);
  }

  add({ from, to, share, step, axis, swing, solid, ashore }: Bead): void {
    const index = this.count++;
    this.from[index] = from;
    this.to[index] = to;
    this.share[index] = share;
    this.step[index] = step;
    for (let k = 0; k < 2; k++) {
      this.axis[2 * index + k] = axis[k];
      this.swing[2 * index + k] = swing[k];
    }
    this.solid[index] = Number(solid);
    this.ashore[index] = Number(ashore);
  }
}
