/** Cuts a layer of the map into a layout's tiles, one at a time. */
import type { Size } from '../../core/grid.ts';
import { sameSize } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { resampleRows, rowsOf } from '../../domain/resample.ts';
import type { Pixels } from '../formats/png-write.ts';
import type { Layout, Tile } from './layout.ts';

/** Ids are never blended, and weights still sum to 255 after it. */
export type Blend = 'smooth' | 'ids' | 'weights';

export function resizeHeights({ grid, heights }: Heightmap, layout: Layout): Float32Array {
  if (sameSize(grid, layout.grid)) return heights;
  return resampleRows(rowsOf(heights, grid.width), grid, layout.grid, { align: 'corners' });
}

export function cutHeights(heights: Float32Array, size: Size, tile: Tile): Float32Array {
  if (tile.x + tile.y === 0 && sameSize(size, tile)) return heights;
  const part = new Float32Array(tile.width * tile.height);
  for (let y = 0; y < tile.height; y++) {
    const start = Math.min(tile.y + y, size.height - 1) * size.width;
    const row = heights.subarray(start + Math.min(tile.x, size.width - 1), start + size.width).subarray(0, tile.width);
    part.set(row, y * tile.width);
    part.fill(row[row.length - 1], y * tile.width + row.length, (y + 1) * tile.width);
  }
  return part;
}

/** The heaviest of four weights takes what rounding has left over. */
function balance(data: Pixels['data']): void {
  for (let at = 0; at < data.length; at += 4) {
    let heaviest = at;
    for (let i = at + 1; i < at + 4; i++) if (data[i] > data[heaviest]) heaviest = i;
    data[heaviest] += 255 - data[at] - data[at + 1] - data[at + 2] - data[at + 3];
  }
}

/** Samples the tile straight from the map's pixels, so that no resized copy of the whole is held. */
export function cutPixels(pixels: Pixels, { grid }: Layout, tile: Tile, blend: Blend): Pixels {
  if (tile.x + tile.y === 0 && sameSize(pixels, grid) && sameSize(pixels, tile)) return pixels;
  const { data: source, channels } = pixels;
  const { width, height } = tile;
  const placesOf = (first: number, count: number, from: number, to: number): Float64Array =>
    Float64Array.from({ length: count }, (_, i) => {
      const place = Math.min(((first + i) * (from - 1)) / Math.max(to - 1, 1), from - 1);
      return blend === 'ids' ? Math.round(place) : place;
    });
  const columns = placesOf(tile.x, width, pixels.width, grid.width);
  const data = new (source instanceof Uint16Array ? Uint16Array : Uint8Array)(width * height * channels);
  let at = 0;
  for (const y of placesOf(tile.y, height, pixels.height, grid.height)) {
    const [north, south, down] = [Math.floor(y) * pixels.width, Math.ceil(y) * pixels.width, y % 1];
    for (let column = 0; column < width; column++) {
      const west = Math.floor(columns[column]);
      const across = columns[column] - west;
      const step = across > 0 ? channels : 0;
      for (let channel = 0; channel < channels; channel++) {
        const a = (north + west) * channels + channel;
        const b = (south + west) * channels + channel;
        const upper = source[a] + across * (source[a + step] - source[a]);
        const lower = source[b] + across * (source[b + step] - source[b]);
        data[at++] = upper + down * (lower - upper) + 0.5;
      }
    }
  }
  if (blend === 'weights') balance(data);
  return { width, height, channels, data };
}

export function channelOf({ width, height, channels, data }: Pixels, channel: number): Pixels {
  const single = new Uint8Array(width * height);
  for (let i = 0; i < single.length; i++) single[i] = data[i * channels + channel];
  return { width, height, channels: 1, data: single };
}
