/** The points of all curves, as columns of numbers: a large map has millions, and objects would take a gigabyte. */
import type { MetrePoint } from './line.ts';

/** A point of a curve, a share of the way from one knot to the next. */
export interface CurvePoint {
  readonly from: number;
  readonly to: number;
  readonly share: number;
  /** How many of its reach's points it is past. */
  readonly step: number;
  readonly axis: MetrePoint;
  readonly swing: MetrePoint;
  /** Whether the piece from the curve point before is tested against other pieces, and against the land. */
  readonly solid: boolean;
  readonly ashore: boolean;
}

export class CurvePoints {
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

  constructor(capacity: number) {
    this.from = new Int32Array(capacity);
    this.to = new Int32Array(capacity);
    this.share = new Float64Array(capacity);
    this.step = new Float64Array(capacity);
    this.axis = new Float64Array(2 * capacity);
    this.swing = new Float64Array(2 * capacity);
    this.solid = new Uint8Array(capacity);
    this.ashore = new Uint8Array(capacity);
  }

  add({ from, to, share, step, axis, swing, solid, ashore }: CurvePoint): void {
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
