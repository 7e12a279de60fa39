/** The library's way to a height file: what an export gives, with no target and no tiles. */
import { InputError } from '../../core/errors.ts';
import { checkCellSize, checkValueCount } from '../../core/grid.ts';
import { type Heightmap, heightStatistics } from '../../core/heightmap.ts';
import { joinPieces } from '../formats/pieces.ts';
import { heightFiles } from './height-files.ts';
import { planExport } from './plan.ts';
import { HEIGHT_FORMATS, type HeightFormat } from './targets.ts';

export interface WriteOptions {
  /** The file's extension. */
  readonly format: HeightFormat;
  /** In `png` and `r16`, the heights of codes 0 and 65535. By default it spans the map. */
  readonly rangeM?: readonly [min: number, max: number];
}

export interface WriteResult {
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** With `r16` and `r32`, the JSON file that gives their size and range. */
  readonly sidecar?: Uint8Array<ArrayBuffer>;
  /** With `asc`, the files that give its coordinate system and units, by their endings, such as `.prj`. */
  readonly sideFiles?: Readonly<Record<string, Uint8Array<ArrayBuffer>>>;
  /** Of codes 0 and 65535; in a float format, the lowest and highest ground. */
  readonly rangeM: readonly [min: number, max: number];
  readonly warnings: readonly string[];
}

/** One file of heights, north row first. */
export async function writeHeightmap(map: Heightmap, options: WriteOptions): Promise<WriteResult> {
  const { grid, heights } = map;
  if (!Object.hasOwn(HEIGHT_FORMATS, options?.format)) {
    const known = Object.keys(HEIGHT_FORMATS).join(', ');
    throw new InputError(
      `There is no height format ${JSON.stringify(options?.format)}. Set format to one of: ${known}.`,
    );
  }
  checkValueCount(grid.width, grid.height, heights.length);
  for (const side of grid.cellSizeM) checkCellSize(side);
  const plan = planExport(grid, heightStatistics(heights), { format: options.format, rangeM: options.rangeM });
  const files: [ending: string, bytes: Uint8Array<ArrayBuffer>][] = [];
  for (const { name, pieces } of heightFiles(map, plan, '')) files.push([name, await joinPieces(pieces)]);
  const [[, bytes], ...sides] = files;
  const beside = options.format === 'asc' ? { sideFiles: Object.fromEntries(sides) } : { sidecar: sides[0]?.[1] };
  return { bytes, ...(sides.length > 0 && beside), rangeM: plan.rangeM, warnings: plan.warnings };
}
