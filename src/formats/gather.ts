/** Collects a file's rows into a grid: cropped, with its voids marked, resampled, and with north at the top. */
import { InputError } from '../core/errors.ts';
import { type Grid, isWhole, MAX_SIDE, type Rect, rowCellSizeM, type Size, wholeRect } from '../core/grid.ts';
import { checkSides, MissingOptionError, type Raster } from './raster.ts';
import { resampledGrid, resampleRows, rowsOf, sizeWithin } from './resample.ts';
import { markVoids, markVoidsInRows, type VoidRules, type Voids } from './voids.ts';

export interface Fit {
  /** The part to read, in the file's cells from its north-west corner. */
  crop?: Rect;
  /** The size to give the map, after any crop. A number is its longer side. */
  resample?: Size | number;
}

export interface Gathered extends Voids {
  readonly grid: Grid;
  readonly values: Float32Array;
}

function checkCrop({ x, y, width, height }: Rect, file: Size): void {
  const whole = [x, y, width, height].every(Number.isInteger) && Math.min(x, y, width - 1, height - 1) >= 0;
  if (whole && x + width <= file.width && y + height <= file.height) return;
  throw new InputError(
    `A crop of ${width}×${height} cells at column ${x}, row ${y} does not lie within the file's ${file.width}×${file.height}. Move or shrink it.`,
  );
}

function croppedGrid(grid: Grid, crop: Rect): Grid {
  if (isWhole(grid, crop)) return grid;
  const { x, y, width, height } = crop;
  const cropped = { width, height, cellSizeM: rowCellSizeM(grid, y + (height - 1) / 2) };
  if (!grid.georeference) return cropped;
  const { origin, step } = grid.georeference;
  return {
    ...cropped,
    georeference: { ...grid.georeference, origin: [origin[0] + x * step[0], origin[1] - y * step[1]] },
  };
}

/** `grid` is that of the whole file. */
export function gather(
  raster: Raster,
  grid: Grid,
  { crop = wholeRect(grid), resample }: Fit,
  rules: VoidRules,
): Gathered {
  checkCrop(crop, grid);
  const size = typeof resample === 'number' ? sizeWithin(crop, resample) : resample;
  if (size) checkSides(size.width, size.height);
  else if (Math.max(crop.width, crop.height) > MAX_SIDE) {
    throw new MissingOptionError(
      `A grid of ${crop.width}×${crop.height} cells is out of range: each side must be from 1 to ${MAX_SIDE}. Crop or resample it.`,
      'fit',
      { width: grid.width, height: grid.height },
    );
  }
  const { southUp = false, eastFirst = false } = raster;
  const rows = raster.rows({
    ...crop,
    x: eastFirst ? grid.width - crop.x - crop.width : crop.x,
    y: southUp ? grid.height - crop.y - crop.height : crop.y,
  });

  let values: Float32Array;
  let voids: Voids;
  if (size && Math.max(crop.width, crop.height) > MAX_SIDE) {
    voids = { warnings: [] };
    values = resampleRows(markVoidsInRows(rows, rules, voids), crop, size);
  } else {
    values = new Float32Array(crop.width * crop.height);
    let y = 0;
    for (const row of rows) values.set(row, crop.width * y++);
    voids = markVoids(values, rules);
    if (size) values = resampleRows(rowsOf(values, crop.width), crop, size);
  }

  const fitted = size ? resampledGrid(croppedGrid(grid, crop), size) : croppedGrid(grid, crop);
  // Reversing the whole array turns the map half a circle; reversing each row then mirrors it.
  if (southUp) values.reverse();
  if (southUp !== eastFirst) for (const row of rowsOf(values, fitted.width)) row.reverse();
  return { ...voids, grid: fitted, values };
}
