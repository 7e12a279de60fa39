/**
 * What a person has painted on the map. It lies on a coarse grid, so it costs little at any size. Where a small brush has
 * been, a tile has a texel for each cell too. Those follow the grid's rows in the same array: first a texel for each tile
 * of the map, which holds its number from 1 or else 0, and then the tiles. A texel holds:
 *
 * 0. uplift, as a share of the uplift rate
 * 1. hardness, in doublings of the rock's own
 * 2. rainfall, as a multiple of the rain rate, in whole 64ths so that Storm can apply it in integers
 * 3. the yearly rain, as a multiple of its mean: that rainfall, and any spring. `withWinds` gives a copy what the winds bring
 */
import type { FieldType } from '../compute/field.ts';
import type { Size } from '../core/grid.ts';
import { clamp, mix } from '../core/math.ts';

export const PAINT: FieldType<'rgba32float'> = { format: 'rgba32float', coarse: paintSize };
/** The yearly rain alone, on the same grid, with what the winds bring. */
export const RAINFALL: FieldType<'r32float'> = { format: 'r32float', coarse: paintSize };
export const PAINT_LANES = { uplift: 0, hardness: 1, rainfall: 2, yearlyRain: 3 } as const;
export const RAINFALL_STEPS = 64;
const MAX_PAINT_SIDE = 512;
export const PAINT_TILE = 32;

/** For the `constants` of any pass that includes `domain/paint`. */
export const PAINT_CONSTANTS = { MAX_PAINT_SIDE, PAINT_TILE, RAINFALL_STEPS } as const;

/** The cells to a texel's side. */
export function paintStride({ width, height }: Size): number {
  return Math.ceil(Math.max(width, height) / MAX_PAINT_SIDE);
}

export function paintSize(size: Size): Size {
  const stride = paintStride(size);
  return { width: Math.ceil(size.width / stride), height: Math.ceil(size.height / stride) };
}

export interface PaintLayout extends Size {
  readonly stride: number;
  readonly tilesAcross: number;
  /** The texels at which the tiles' numbers start, and the tiles. */
  readonly numbersAt: number;
  readonly tilesAt: number;
}

export function paintLayout(map: Size): PaintLayout {
  const { width, height } = paintSize(map);
  const [tilesAcross, tilesDown] = [map.width, map.height].map((side) => Math.ceil(side / PAINT_TILE));
  return {
    width,
    height,
    stride: paintStride(map),
    tilesAcross,
    numbersAt: width * height,
    tilesAt: width * height + tilesAcross * tilesDown,
  };
}

/** The texel that a cell has to itself, or −1. */
export function ownTexelOf(paint: Float32Array, lanes: number, layout: PaintLayout, x: number, y: number): number {
  const tile = Math.floor(y / PAINT_TILE) * layout.tilesAcross + Math.floor(x / PAINT_TILE);
  const number = paint.length > lanes * layout.numbersAt ? paint[lanes * (layout.numbersAt + tile)] : 0;
  return number > 0
    ? layout.tilesAt + ((number - 1) * PAINT_TILE + (y % PAINT_TILE)) * PAINT_TILE + (x % PAINT_TILE)
    : -1;
}

/** The texel that a cell lies in. The twin of `paintIn`. */
export function texelFinder(paint: Float32Array, size: Size, lanes = 4): (x: number, y: number) => number {
  const layout = paintLayout(size);
  return (x, y) =>
    Math.max(
      ownTexelOf(paint, lanes, layout, x, y),
      Math.floor(y / layout.stride) * layout.width + Math.floor(x / layout.stride),
    );
}

/** A copy, whose rainfall is multiplied by what the winds bring to each texel. */
export function withWinds(texels: Float32Array, winds: Float32Array | undefined): Float32Array<ArrayBuffer> {
  const copy = texels.slice();
  for (let texel = 0; winds && texel < winds.length; texel++) {
    copy[4 * texel + PAINT_LANES.yearlyRain] += copy[4 * texel + PAINT_LANES.rainfall] * (winds[texel] - 1);
  }
  return copy;
}

/** The texels of `RAINFALL`, which has no tiles. */
export function yearlyRainOf(texels: Float32Array, map: Size, winds?: Float32Array): Float32Array<ArrayBuffer> {
  const rain = new Float32Array(paintLayout(map).numbersAt);
  for (let texel = 0; texel < rain.length; texel++) {
    const brought = winds ? texels[4 * texel + PAINT_LANES.rainfall] * (winds[texel] - 1) : 0;
    rain[texel] = texels[4 * texel + PAINT_LANES.yearlyRain] + brought;
  }
  return rain;
}

/** Interpolates one lane at a cell. The twin of `paintAt` in `shaders/domain/paint.wgsl`. */
export function paintSampler(
  paint: Float32Array,
  size: Size,
  lane: number,
  lanes = 4,
): (x: number, y: number) => number {
  const layout = paintLayout(size);
  const { width, height, stride } = layout;
  const at = (column: number, row: number): number =>
    paint[lanes * (Math.min(row, height - 1) * width + Math.min(column, width - 1)) + lane];
  const tiled = paint.length > lanes * layout.numbersAt;
  return (x, y) => {
    // The yearly rain is only on the coarse grid, like the winds that it includes.
    const own =
      tiled && lane !== PAINT_LANES.yearlyRain
        ? ownTexelOf(
            paint,
            lanes,
            layout,
            clamp(Math.round(x), 0, size.width - 1),
            clamp(Math.round(y), 0, size.height - 1),
          )
        : -1;
    if (own >= 0) return paint[lanes * own + lane];
    const u = clamp((x + 0.5) / stride - 0.5, 0, width - 1);
    const v = clamp((y + 0.5) / stride - 0.5, 0, height - 1);
    const [left, top] = [Math.floor(u), Math.floor(v)];
    const north = mix(at(left, top), at(left + 1, top), u - left);
    return mix(north, mix(at(left, top + 1), at(left + 1, top + 1), u - left), v - top);
  };
}
