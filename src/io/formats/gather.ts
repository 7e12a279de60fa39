/** Collects a file's rows into a grid: cropped, with its voids marked, resampled, and with north at the top. */
import { InputError } from '../../core/errors.ts';
import {
  checkSides,
  type Grid,
  isWhole,
  MAX_SIDE,
  type Rect,
  rowCellSizeM,
  type Size,
  wholeRect,
} from '../../core/grid.ts';
import { resampledGrid, resampleRows, rowsOf, sizeWithin } from '../../domain/resample.ts';
import { MissingOptionError, type Raster } from './raster.ts';
import { terraceStep } from './terraces.ts';
import { markVoids, VoidFinder, type VoidRules } from './voids.ts';

export interface Fit {
  /** The part to read, in the file's cells from its north-west corner. */
  crop?: Rect;
  /** The size to give the map, after any crop. A number is its longer side. */
  resample?: Size | number;
}

export interface Gathered {
  /** The void marker for exports to keep. */
  readonly nodata?: number;
  readonly warnings: readonly string[];
  /** Codes from one level to the next, if the values have only 8 bits or fewer. */
  readonly terraceStep?: number;
  readonly grid: Grid;
  readonly values: Float32Array;
}

export function checkCrop({ x, y, width, height }: Rect, file: Size): void {
  const whole = [x, y, width, height].every(Number.isInteger) && Math.min(x, y, width - 1, height - 1) >= 0;
  if (whole && x + width <= file.width && y + height <= file.height) return;
  throw new InputError(
    `A crop of ${width}×${height} cells at column ${x}, row ${y} does not lie within the file's ${file.width}×${file.height}. Move or shrink it.`,
  );
}

export function croppedGrid(grid: Grid, crop: Rect): Grid {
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
  const window = fileWindow(raster, crop);
  const countCodes = raster.codes?.[1] === 0xffff && !raster.rangeStated;
  const finder = new VoidFinder(rules, countCodes);

  let values: Float32Array;
  if (size && Math.max(crop.width, crop.height) > MAX_SIDE) {
    const shrink = (rowFinder: VoidFinder, markers: readonly number[]): Float32Array =>
      resampleRows(withVoids(raster.rows(window), rowFinder, markers), crop, size);
    values = shrink(finder, []);
    // Markers are known only after the last row, and the file is too large to hold, so it is read again.
    if (finder.markers.length > 0) values = shrink(new VoidFinder(rules, false), finder.markers);
  } else {
    values = new Float32Array(crop.width * crop.height);
    let y = 0;
    for (const row of withVoids(raster.rows(window), finder, [])) values.set(row, crop.width * y++);
    markVoids(values, finder.markers);
    if (size) values = resampleRows(rowsOf(values, crop.width), crop, size);
  }

  const fitted = size ? resampledGrid(croppedGrid(grid, crop), size) : croppedGrid(grid, crop);
  // Reversing the whole array turns the map half a circle; reversing each row then mirrors it.
  if (southUp) values.reverse();
  if (southUp !== eastFirst) for (const row of rowsOf(values, fitted.width)) row.reverse();
  const { markers, warnings } = finder;
  return {
    grid: fitted,
    values,
    nodata: rules.declared ?? rules.given ?? markers[0],
    warnings: values.every(Number.isNaN) ? [...warnings, 'Every cell is a void: the file holds no heights.'] : warnings,
    terraceStep: terraceStep(raster.codes, finder.codes),
  };
}

/** A part that is counted from the north-west corner, in the file's own order. */
export function fileWindow({ width, height, southUp, eastFirst }: Raster, part: Rect): Rect {
  return {
    ...part,
    x: eastFirst ? width - part.x - part.width : part.x,
    y: southUp ? height - part.y - part.height : part.y,
  };
}

function* withVoids(
  rows: Iterable<Float32Array>,
  finder: VoidFinder,
  markers: readonly number[],
): Generator<Float32Array> {
  for (const row of rows) {
    finder.add(row);
    markVoids(row, markers);
    yield row;
  }
}
