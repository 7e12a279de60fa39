/**
 * The coarse grid that plates move on. It always lies on the unit sphere, so one set of rules serves a planet and a
 * region: a region is a patch at the equator, too small to show the curve.
 */
import { type Vec3d, vec3d } from 'wgpu-matrix';
import type { Size } from '../../core/grid.ts';
import { clamp, radians, smoothstep } from '../../core/math.ts';
import { solidFractal } from '../../core/noise.ts';
import { columnOn, interpolate, type WrappingSize } from '../../core/raster.ts';

/** A grid has many equal distances, and engines differ in the last bit of a sine, which must not decide between them. */
const CLEARLY_LESS = 1 - 1e-9;

export type Vector = Vec3d;

export const CENTRE = vec3d.create(1, 0, 0);

const REGION_RADIANS = 0.1;
const PLANET_UNIT_RADIANS = 2.6;
/** A planet's land keeps below this latitude, where cells are not yet too narrow to carve. */
const POLAR_SEA_DEG = 84;

export class PlateGrid implements WrappingSize {
  readonly width: number;
  readonly height: number;
  /** In radians: the side of a region with the same area, or about a supercontinent's width. Lengths are in this. */
  readonly unit: number;
  readonly points: readonly Vector[];
  /** The radians that the columns and the rows cover. */
  private readonly spans: readonly [number, number];

  /** `wrap` makes it a planet. */
  constructor(
    { width, height }: Size,
    readonly wrap: boolean,
  ) {
    this.width = width;
    this.height = height;
    const stretch = Math.sqrt(width / height);
    this.unit = wrap ? PLANET_UNIT_RADIANS : REGION_RADIANS;
    this.spans = wrap ? [2 * Math.PI, Math.PI] : [REGION_RADIANS * stretch, REGION_RADIANS / stretch];
    this.points = Array.from({ length: width * height }, (_, index) => {
      const longitude = (((index % width) + 0.5) / width - 0.5) * this.spans[0];
      const latitude = (0.5 - (Math.floor(index / width) + 0.5) / height) * this.spans[1];
      return vec3d.create(
        Math.cos(latitude) * Math.cos(longitude),
        Math.cos(latitude) * Math.sin(longitude),
        Math.sin(latitude),
      );
    });
  }

  /** A cell's side from north to south. */
  get cell(): number {
    return this.spans[1] / this.height / this.unit;
  }

  field(valueAt: (point: Vector, index: number) => number = () => 0): Float32Array {
    const { points } = this;
    const values = new Float32Array(points.length);
    for (let index = 0; index < points.length; index++) values[index] = valueAt(points[index], index);
    return values;
  }

  /** In cells. */
  locate(point: Vector): [x: number, y: number] {
    const latitude = Math.atan2(point[2], Math.sqrt(point[0] * point[0] + point[1] * point[1]));
    return [
      (Math.atan2(point[1], point[0]) / this.spans[0] + 0.5) * this.width - 0.5,
      (0.5 - latitude / this.spans[1]) * this.height - 0.5,
    ];
  }

  indexAt(point: Vector): number {
    const [x, y] = this.locate(point);
    return clamp(Math.round(y), 0, this.height - 1) * this.width + columnOn(this, Math.round(x));
  }

  sample(values: Float32Array, point: Vector): number {
    return interpolate(this, values, ...this.locate(point));
  }

  /** How far a point is inside the map's edge, or on a planet, inside the polar seas. */
  inset(point: Vector): number {
    const [x, y] = this.locate(point);
    const rows = Math.min(y + 0.5, this.height - 0.5 - y) * this.cell;
    return this.wrap
      ? rows - radians(90 - POLAR_SEA_DEG) / this.unit
      : Math.min(rows, Math.min(x + 0.5, this.width - 0.5 - x) * this.cell);
  }

  between(a: Vector, b: Vector): number {
    return vec3d.distance(a, b) / this.unit;
  }

  /** The point `length` away along a tangent. */
  walk(from: Vector, tangent: Vector, length: number): Vector {
    return vec3d.normalize(vec3d.addScaled(from, tangent, length * this.unit));
  }

  /** `frequency` is in waves to a unit. */
  noise(point: Vector, frequency: number, octaves: number, seed: number, gain = 0.55): number {
    return solidFractal(point, frequency / this.unit, octaves, gain, seed);
  }

  /** A point pushed about by noise, which takes the straightness out of whatever is measured from it. */
  warp(point: Vector, frequency: number, length: number, seed: number): Vector {
    const { east, north } = axesAt(point);
    const [across, up] = [0, 8].map((part) => this.noise(point, frequency, 4, seed + part));
    return this.walk(point, vec3d.addScaled(vec3d.scale(east, across), north, up), length);
  }

  /** Calls `visit` with each cell within `reach` of a point, and its distance. */
  around(centre: Vector, reach: number, visit: (index: number, distance: number) => void): void {
    const [x, y] = this.locate(centre);
    const rows = reach / this.cell / CLEARLY_LESS;
    for (let row = Math.max(Math.ceil(y - rows), 0); row <= Math.min(y + rows, this.height - 1); row++) {
      const columns = Math.min(
        rows / Math.min(this.rowWidth(row), Math.hypot(centre[0], centre[1])),
        this.width / 2 - 0.01,
      );
      for (let column = Math.ceil(x - columns); column <= x + columns; column++) {
        if (!this.wrap && (column < 0 || column >= this.width)) continue;
        const index = row * this.width + columnOn(this, column);
        const distance = this.between(centre, this.points[index]);
        if (distance < reach) visit(index, distance);
      }
    }
  }

  /** Adds a bell that is `amount` high and falls to a third at `radius`. */
  splat(values: Float32Array, centre: Vector, radius: number, amount: number): void {
    this.around(centre, 2.2 * radius, (index, distance) => {
      const bell = 1 - (distance / (2.2 * radius)) ** 2;
      values[index] += amount * bell * bell * bell * bell;
    });
  }

  /** For each cell, the nearest that passes a test, or −1 if none does. */
  nearest(passes: (index: number) => boolean): Int32Array {
    const { width, height, points } = this;
    const found = new Int32Array(points.length).map((_, index) => (passes(index) ? index : -1));
    const gaps = new Float64Array(points.length).map((_, index) => (found[index] < 0 ? Infinity : 0));
    for (const step of this.wrap ? [1, -1, 1, -1] : [1, -1]) {
      for (let n = 0; n < points.length; n++) {
        const index = step > 0 ? n : points.length - 1 - n;
        const x = index % width;
        const y = (index - x) / width;
        for (let k = 0; k < 4 && gaps[index] > 0; k++) {
          const row = k === 3 ? y : clamp(y - step, 0, height - 1);
          const source = found[row * width + columnOn(this, k === 3 ? x - step : x + k - 1)];
          const gap = source < 0 ? Infinity : vec3d.distanceSq(points[index], points[source]);
          if (gap >= CLEARLY_LESS * gaps[index]) continue;
          found[index] = source;
          gaps[index] = gap;
        }
      }
    }
    return found;
  }

  /** How far each cell is inside the ground that passes a test; negative outside. At most one unit. */
  depthIn(inside: (index: number) => boolean): Float32Array {
    const [within, without] = [this.nearest(inside), this.nearest((index) => !inside(index))];
    return this.field((point, index) => {
      const [other, sign] = inside(index) ? [without[index], 1] : [within[index], -1];
      return sign * (other < 0 ? 1 : Math.min(this.between(point, this.points[other]) - 0.4 * this.cell, 1));
    });
  }

  /** The share of the map's area that passes a test. */
  share(passes: (index: number) => boolean): number {
    let [part, whole] = [0, 0];
    for (let row = 0; row < this.height; row++) {
      const weight = this.rowWidth(row);
      whole += weight * this.width;
      for (let index = row * this.width; index < (row + 1) * this.width; index++) if (passes(index)) part += weight;
    }
    return part / whole;
  }

  /** The level, from `low` to `high`, that this share of the map's area is above. */
  levelFor(share: number, above: (index: number, level: number) => boolean, low: number, high: number): number {
    let [bottom, top] = [low, high];
    for (let halving = 0; halving < 16; halving++) {
      const middle = (bottom + top) / 2;
      if (this.share((index) => above(index, middle)) > share) bottom = middle;
      else top = middle;
    }
    return bottom;
  }

  /** 0 at the edge, and 1 from `width` inside it. */
  fade(point: Vector, width: number): number {
    return smoothstep(0, width, this.inset(point));
  }

  /** Its cells' width as a share of their height. */
  rowWidth(row: number): number {
    const point = this.points[row * this.width];
    return Math.hypot(point[0], point[1]);
  }
}

export function axesAt(point: Vector): { east: Vector; north: Vector } {
  const east = vec3d.normalize([-point[1], point[0], 0]);
  return { east, north: vec3d.cross(point, east) };
}

/** The tangent at an angle from the east, towards the north. */
export function heading(point: Vector, angle: number): Vector {
  const { east, north } = axesAt(point);
  return vec3d.addScaled(vec3d.scale(east, Math.cos(angle)), north, Math.sin(angle));
}
