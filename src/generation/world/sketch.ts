/** A coarse drawing that a world follows: rows of letters, north first, stretched over the map. */
import { InputError } from '../../core/errors.ts';
import { blur, resample } from '../../core/raster.ts';
import type { PlateGrid } from '../tectonics/plate-grid.ts';

export const SKETCH_LETTERS = { free: '.', sea: 's', land: 'l', mountains: 'm' } as const;
export const MAX_SKETCH_SIDE = 256;

export type Sketch = readonly string[];

export function checkSketch(sketch: Sketch): void {
  const width = sketch[0]?.length ?? 0;
  if (width < 1 || Math.max(width, sketch.length) > MAX_SKETCH_SIDE) {
    throw new InputError(
      `A sketch of ${width}×${sketch.length} letters is out of range: each side must be from 1 to ${MAX_SKETCH_SIDE}.`,
    );
  }
  for (const [row, line] of sketch.entries()) {
    const wrong = /[^.slm]/u.exec(line);
    if (wrong) {
      throw new InputError(
        `Row ${row + 1} of the sketch has ${JSON.stringify(wrong[0])} at letter ${wrong.index + 1}. Use s for sea, l for land, m for mountains, and . to leave a place to the seed.`,
      );
    }
    if (line.length !== width)
      throw new InputError(`Row ${row + 1} of the sketch has ${line.length} letters, but the first has ${width}.`);
  }
}

/** From a text file. Letter case, spaces and blank lines do not matter. */
export function readSketch(text: string): Sketch {
  const sketch = text
    .toLowerCase()
    .split(/[\r\n]+/)
    .map((line) => line.replace(/\s/g, ''))
    .filter(Boolean);
  checkSketch(sketch);
  return sketch;
}

/** @internal How surely each cell of the plate grid is drawn as sea, as land and as mountains, with its edges roughened. */
export function traceSketch(
  plateGrid: PlateGrid,
  sketch: Sketch,
  seed: number,
): Record<'sea' | 'land' | 'mountains', Float32Array> {
  const letters = [...sketch.join('')];
  const raster = { width: sketch[0].length, height: sketch.length, wrap: plateGrid.wrap };
  const warped = plateGrid.points.map((point) => plateGrid.warp(point, 9, 0.022, seed + 40));
  const trace = (kinds: string): Float32Array => {
    const drawn = blur(
      plateGrid,
      resample(
        raster,
        Float32Array.from(letters, (letter) => Number(kinds.includes(letter))),
        plateGrid,
      ),
      2,
    );
    return plateGrid.field((_, index) => plateGrid.sample(drawn, warped[index]));
  };
  return { sea: trace('s'), land: trace('lm'), mountains: trace('m') };
}
