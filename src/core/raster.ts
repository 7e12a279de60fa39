/** Small grids of numbers on the host. */
import { type Rect, type Size, sharedRect } from './grid.ts';
import { clamp, mix, smoothstep } from './math.ts';

/** A grid that may join east to west. */
export interface WrappingSize extends Size {
  readonly wrap: number | boolean;
}

export function columnOn({ width, wrap }: WrappingSize, x: number): number {
  return wrap ? ((x % width) + width) % width : clamp(x, 0, width - 1);
}

/** A pattern of the columns, which on a sheet that wraps fades into its own start. As `seamBlend` in the shaders. */
export function seamless({ width, wrap }: WrappingSize, x: number, pattern: (x: number) => number): number {
  const blend = wrap ? smoothstep(0.85, 1, x / width) : 0;
  return blend > 0 ? mix(pattern(x), pattern(x - width), blend) : pattern(x);
}

/** Between cell centres. `values` may hold several lanes to a cell. */
export function interpolate(
  raster: WrappingSize,
  values: Float32Array | Int32Array,
  x: number,
  y: number,
  lane = 0,
  lanes = 1,
): number {
  const { width, height } = raster;
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const west = lanes * columnOn(raster, left) + lane;
  const east = lanes * columnOn(raster, left + 1) + lane;
  const north = lanes * width * clamp(top, 0, height - 1);
  const south = lanes * width * clamp(top + 1, 0, height - 1);
  return mix(
    mix(values[north + west], values[north + east], x - left),
    mix(values[south + west], values[south + east], x - left),
    y - top,
  );
}

/** The same ground on another grid. */
export function resample(raster: WrappingSize, values: Float32Array, { width, height }: Size): Float32Array {
  const [perColumn, perRow] = [raster.width / width, raster.height / height];
  const result = new Float32Array(width * height);
  const places = new Float64Array(width).map((_, x) => (x + 0.5) * perColumn - 0.5);
  const [wests, easts] = [0, 1].map((side) => Int32Array.from(places, (x) => columnOn(raster, Math.floor(x) + side)));
  for (let row = 0; row < height; row++) {
    const y = (row + 0.5) * perRow - 0.5;
    const [north, south] = [0, 1].map((side) => raster.width * clamp(Math.floor(y) + side, 0, raster.height - 1));
    for (let x = 0; x < width; x++) {
      const across = places[x] - Math.floor(places[x]);
      result[row * width + x] = mix(
        mix(values[north + wests[x]], values[north + easts[x]], across),
        mix(values[south + wests[x]], values[south + easts[x]], across),
        y - Math.floor(y),
      );
    }
  }
  return result;
}

function boxAcross(raster: WrappingSize, source: Float32Array, radius: number): Float32Array {
  const { width } = raster;
  const result = new Float32Array(source.length);
  const columns = new Int32Array(width + 2 * radius).map((_, i) => columnOn(raster, i - radius));
  for (let row = 0; row < source.length; row += width) {
    let sum = 0;
    for (let i = 0; i < 2 * radius; i++) sum += source[row + columns[i]];
    for (let x = 0; x < width; x++) {
      sum += source[row + columns[x + 2 * radius]];
      result[row + x] = sum / (2 * radius + 1);
      sum -= source[row + columns[x]];
    }
  }
  return result;
}

/** Row by row, with a running sum for each column, which reads memory in order. */
function boxDown({ width, height }: Size, source: Float32Array, radius: number): Float32Array {
  const result = new Float32Array(source.length);
  const sums = new Float64Array(width);
  for (let y = -2 * radius; y < height; y++) {
    const entering = width * clamp(y + radius, 0, height - 1);
    const leaving = width * clamp(y - radius, 0, height - 1);
    for (let x = 0; x < width; x++) {
      sums[x] += source[entering + x];
      if (y < 0) continue;
      result[y * width + x] = sums[x] / (2 * radius + 1);
      sums[x] -= source[leaving + x];
    }
  }
  return result;
}

/** Two passes of a box of this radius each way, which is close to a bell. */
export function blur(raster: WrappingSize, values: Float32Array, radius: number): Float32Array {
  const once = (source: Float32Array): Float32Array => boxDown(raster, boxAcross(raster, source, radius), radius);
  return once(once(values));
}

/** Fields as the lanes of one. */
export function interleave(...lanes: Float32Array[]): Float32Array {
  const result = new Float32Array(lanes.length * lanes[0].length);
  for (const [lane, values] of lanes.entries())
    for (let cell = 0; cell < values.length; cell++) result[lanes.length * cell + lane] = values[cell];
  return result;
}

/** Copies the cells that two rectangles share. */
export function paste<T extends Float32Array | Uint8Array | Uint32Array>(
  source: T,
  from: Rect,
  target: T,
  to: Rect,
): T {
  const { x, y, width, height } = sharedRect(from, to) ?? { x: 0, y: 0, width: 0, height: 0 };
  for (let row = y; row < y + height; row++) {
    const first = (row - from.y) * from.width + x - from.x;
    target.set(source.subarray(first, first + width), (row - to.y) * to.width + x - to.x);
  }
  return target;
}

export function cropped(values: Float32Array, from: Rect, to: Rect): Float32Array {
  return paste(values, from, new Float32Array(to.width * to.height), to);
}
