/** A person's file as values from 0 to 1: a heightmap from its lowest to its highest, or any picture by its brightness. */

import { type Picture, stretched } from '../../api/editing.ts';
import { heightStatistics } from '../../core/heightmap.ts';
import { make } from '../page.ts';
import { fileTask } from './files.ts';

/** No brush is wider than this, and the paint is coarser. */
const MAX_SIDE = 2048;

/** Undefined if the picker is closed. */
export function askForFile(): Promise<File | undefined> {
  return new Promise((resolve) => {
    const input = make('input', { type: 'file' });
    input.onchange = input.oncancel = () => resolve(input.files?.[0]);
    input.click();
  });
}

async function brightnessOf(file: File): Promise<Picture> {
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: 'none' });
  const shrink = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * shrink));
  const context = new OffscreenCanvas(width, height).getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  const { data } = context.getImageData(0, 0, width, height);
  const grey = (at: number): number =>
    ((299 * data[at] + 587 * data[at + 1] + 114 * data[at + 2]) * data[at + 3]) / (1000 * 255 ** 2);
  return { width, height, values: new Float32Array(width * height).map((_, index) => grey(4 * index)) };
}

async function reliefOf(file: File, signal: AbortSignal): Promise<Picture> {
  const { grid, heights } = await fileTask('read', { files: [file], options: {} }, signal);
  const { min, max } = heightStatistics(heights);
  const shrink = Math.min(1, MAX_SIDE / Math.max(grid.width, grid.height));
  const size = { width: Math.ceil(grid.width * shrink), height: Math.ceil(grid.height * shrink) };
  return {
    ...size,
    values: stretched({ ...grid, values: heights.map((heightM) => (heightM - min) / (max - min) || 0) }, size),
  };
}

/** A browser reads a picture to 8 bits, so where heights matter the heightmap's reader goes first. */
export function readPicture(file: File, prefer: 'heights' | 'brightness', signal: AbortSignal): Promise<Picture> {
  if (prefer === 'brightness') return brightnessOf(file).catch(() => reliefOf(file, signal));
  return reliefOf(file, signal).catch((error) =>
    signal.aborted ? Promise.reject(error) : brightnessOf(file).catch(() => Promise.reject(error)),
  );
}
