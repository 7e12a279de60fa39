/** A cell's eight neighbours, for the twins. They are in the order of `STEP_X`, so the even ones are its sides. */
import { columnOn, type WrappingSize } from '../../core/raster.ts';
import { inverseLength } from '../../drainage/routes.ts';

/** These weights smooth alike in every direction. */
export function meanOf(values: ArrayLike<number>): number {
  return 0.2 * (values[0] + values[2] + values[4] + values[6]) + 0.05 * (values[1] + values[3] + values[5] + values[7]);
}

export function largestOf(values: ArrayLike<number>): number {
  let largest = values[0];
  for (let k = 1; k < 8; k++) if (values[k] > largest) largest = values[k];
  return largest;
}

export function fourthPower(value: number): number {
  return value * value * value * value;
}

export class Ring {
  /** Beyond the grid, its edge repeats. */
  readonly cells = new Int32Array(8);
  /** How far each neighbour lies below the cell, and at what slope. The sea counts as its surface. */
  readonly drops = new Float32Array(8);
  readonly slopes = new Float32Array(8);
  private readonly raster: WrappingSize;

  constructor(
    private readonly context: {
      readonly surface: Float32Array;
      readonly rows: Float32Array;
      readonly width: number;
      readonly height: number;
      readonly p: { readonly wrap: number; readonly seaLevelM: number };
    },
  ) {
    this.raster = { width: context.width, height: context.height, wrap: context.p.wrap };
  }

  /** On a plane, this is its slope. */
  get steepness(): number {
    let sum = 0;
    for (let k = 0; k < 8; k++) sum += this.slopes[k] * this.slopes[k];
    return 0.5 * Math.sqrt(sum);
  }

  moveTo(x: number, y: number): void {
    const { cells, drops, slopes, raster } = this;
    const { surface, rows, width, height, p } = this.context;
    const east = x + 1 < width ? x + 1 : columnOn(raster, x + 1);
    const west = x > 0 ? x - 1 : columnOn(raster, x - 1);
    const row = y * width;
    const south = y + 1 < height ? row + width : row;
    const north = y > 0 ? row - width : row;
    cells[0] = row + east;
    cells[1] = south + east;
    cells[2] = south + x;
    cells[3] = south + west;
    cells[4] = row + west;
    cells[5] = north + west;
    cells[6] = north + x;
    cells[7] = north + east;
    const own = surface[row + x];
    const lowest = Math.min(own, p.seaLevelM);
    for (let k = 0; k < 8; k++) {
      drops[k] = own - Math.max(surface[cells[k]], lowest);
      slopes[k] = drops[k] * inverseLength(rows, y, k);
    }
  }
}
