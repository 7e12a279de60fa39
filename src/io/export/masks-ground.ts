/** What a mask is, and the parts that masks are made with. */
import { Ground } from '../../cartography/ground.ts';
import type { Size } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import type { MapSource } from './masks-source.ts';

/** Eight bits a channel, north row first, on the source's grid. */
export interface Mask extends Size {
  readonly channels: 1 | 3 | 4;
  readonly data: Uint8Array;
  /** What the values mean on this map, as a sentence for the export's notes. */
  readonly scale: string;
  /** Where the values are ids: the class of each. */
  readonly classes?: readonly { readonly name: string; readonly colour: string }[];
}

export function byteOf(level: number): number {
  return (255 * clamp(level, 0, 1) + 0.5) | 0;
}

/** A measure in a mask's `scale`. */
export function figure(value: number): number {
  return Number(value.toPrecision(3));
}

export async function groundOf(source: MapSource): Promise<Ground> {
  const { wrap, seaLevelM, whole } = source.settings;
  return new Ground(source.grid, await source.heights(), wrap, seaLevelM, whole);
}

/** A grey mask of a level from 0 to 1. */
export function greyMask(
  ground: Ground,
  scale: string,
  level: (x: number, y: number, index: number) => number,
  inVoids = 0,
): Mask {
  const { width, height, heights } = ground;
  const data = new Uint8Array(width * height);
  for (let y = 0, index = 0; y < height; y++) {
    for (let x = 0; x < width; x++, index++) {
      data[index] = byteOf(Number.isNaN(heights[index]) ? inVoids : level(x, y, index));
    }
  }
  return { width, height, channels: 1, data, scale };
}
