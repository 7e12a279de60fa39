import { InputError } from '../../core/errors.ts';
import { checkCellSize, type Size, wholeRect } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { fillVoids, findInnerVoids } from '../../core/inner-voids.ts';
import { decode } from './decode.ts';
import { fileSets } from './file-sets.ts';
import { checkCrop, type Fit, gather } from './gather.ts';
import { heightScaleOf, type ScaleOptions } from './height-scale.ts';
import { HEIGHT_UNITS } from './height-units.ts';
import { mosaic, type NamedRaster } from './mosaic.ts';
import { place } from './placement.ts';
import { ENCODINGS, type Encoding } from './png-encodings.ts';
import { type ByteOrder, checkRange, type InputFile, type Raster, type Scaling } from './raster.ts';
import { northUp } from './rotation.ts';
import { withSideFiles } from './side-files.ts';
import { smoothTerraces } from './terraces.ts';
import type { VoidRules } from './voids.ts';

export interface ReadOptions extends Fit, ScaleOptions {
  /** The file's name, for messages, to place a tile, and to match it with its side files. */
  name?: string;
  /** What came with it: side files such as a `.prj`, and more tiles of the same map. */
  files?: readonly InputFile[];
  /** Of the file's cells, before any resampling. */
  cellSizeM?: number;
  /** A value, in the file's own units, that marks a void, besides any that the file declares. */
  nodata?: number;
  /** Of a RAW file. */
  size?: Size;
  byteOrder?: ByteOrder;
  /** The bytes of the JSON file that goes with a RAW file. Other formats ignore it. */
  sidecar?: Uint8Array;
  /** How a colour PNG holds its heights. */
  encoding?: Encoding;
  /** Turns the steps of a file of 8 bits or fewer into slopes. */
  smoothTerraces?: boolean;
  /** Gives heights to the voids that ground surrounds. */
  fillVoids?: boolean;
}

export interface ReadResult extends Heightmap {
  format: string;
  warnings: string[];
  /** The heights that an integer format's lowest and highest codes were given. */
  rangeM?: readonly [min: number, max: number];
  /** The file's values have 8 bits or fewer, and have not been smoothed. */
  terraced: boolean;
  /** True where the file did not say and no option was given. Only RAW has `size`, and `byteOrder` is the one chosen. */
  assumed: { cellSize: boolean; range: boolean; heightUnit?: boolean; size?: boolean; byteOrder?: ByteOrder };
}

/** Reads a heightmap, an archive that holds one, or adjacent tiles. A bad file or option throws `InputError`. */
export async function readHeightmap(bytes: Uint8Array, options: ReadOptions = {}): Promise<ReadResult> {
  checkOptions(options);
  const { name = '', files = [] } = options;
  const sets = await about(name, () => fileSets([{ name, bytes }, ...files]));
  const tiles: NamedRaster[] = [];
  for (const file of sets) {
    const raster = await about(file.name, async () => {
      const stated = await withSideFiles(await decode(file, options), file.sides);
      return northUp(stated, voidRules(stated, options));
    });
    tiles.push({ name: file.name, raster });
  }
  if (tiles.length === 1) return about(tiles[0].name, () => toHeightmap(tiles[0].raster, options));
  return toHeightmap(await mosaic(tiles.map(namingFaults), options.nodata), options);
}

function named(error: unknown, name: string): unknown {
  if (error instanceof InputError && name) error.message = `${name}: ${error.message}`;
  return error;
}

function about<T>(name: string, work: () => Promise<T>): Promise<T> {
  return work().catch((error) => {
    throw named(error, name);
  });
}

/** A tile's damage may show only once its rows are read among the others. */
function namingFaults({ name, raster }: NamedRaster): NamedRaster {
  const rows: Raster['rows'] = function* (window) {
    try {
      yield* raster.rows(window);
    } catch (error) {
      throw named(error, name);
    }
  };
  return { name, raster: { ...raster, rows } };
}

function checkOptions({ cellSizeM, rangeM, nodata, byteOrder, encoding, heightUnit, heightScale }: ReadOptions): void {
  if (byteOrder !== undefined && byteOrder !== 'little' && byteOrder !== 'big') {
    throw new InputError(`There is no byte order ${JSON.stringify(byteOrder)}. Choose little or big.`);
  }
  if (encoding !== undefined && !Object.hasOwn(ENCODINGS, encoding)) {
    throw new InputError(`There is no encoding ${JSON.stringify(encoding)}. Choose terrarium or terrain-rgb.`);
  }
  if (heightUnit !== undefined && !Object.hasOwn(HEIGHT_UNITS, heightUnit)) {
    const known = Object.keys(HEIGHT_UNITS).join(', ');
    throw new InputError(`There is no height unit ${JSON.stringify(heightUnit)}. Choose from: ${known}.`);
  }
  if (heightScale !== undefined && !(Number.isFinite(heightScale) && heightScale !== 0)) {
    throw new InputError(`The height scale ${heightScale} is not valid: give a finite number other than 0.`);
  }
  if (rangeM !== undefined && (heightUnit ?? heightScale) !== undefined) {
    throw new InputError('A height range settles the heights by itself. Leave out the range, or the unit and scale.');
  }
  if (cellSizeM !== undefined) checkCellSize(cellSizeM);
  if (rangeM !== undefined) checkRange(rangeM);
  if (nodata !== undefined && !Number.isFinite(nodata)) {
    throw new InputError(`The nodata value ${nodata} is not valid: give a finite number. NaN is always a void.`);
  }
}

/** Options that the file had no use for. */
function unusedOptions(raster: Raster, { size, byteOrder, encoding }: ReadOptions): string[] {
  const unused = [
    size && !raster.guessed && 'size',
    byteOrder && !raster.guessed && 'byte order',
    encoding && !raster.format.includes('PNG') && 'encoding',
  ];
  return unused.flatMap((option) => (option ? `The ${option} was ignored, because the file is ${raster.format}.` : []));
}

function voidRules({ codes, rangeStated, toMetres, nodata }: Raster, options: ReadOptions): VoidRules {
  const ranged = codes !== undefined && (rangeStated || options.rangeM !== undefined);
  return { declared: nodata, given: options.nodata, undeclared: ranged ? 'none' : toMetres ? 'any' : 'picture' };
}

async function toHeightmap(raster: Raster, options: ReadOptions): Promise<ReadResult> {
  const { crop = wholeRect(raster) } = options;
  checkCrop(crop, raster);
  const placed = await place(raster, options.cellSizeM, crop);
  const { grid, values, nodata, terraceStep, ...gathered } = gather(
    raster,
    placed.grid,
    options,
    voidRules(raster, options),
  );
  const terraced = terraceStep !== undefined && !options.smoothTerraces;
  if (terraceStep && !terraced) smoothTerraces(grid, values, terraceStep);
  const { scaling, codes, assumed, georeference, ...scaled } = await heightScaleOf(
    raster,
    values,
    grid.georeference,
    options,
  );
  rescale(values, scaling);
  const filled = options.fillVoids ? findInnerVoids(grid, values) : undefined;
  if (filled) fillVoids(grid, values, filled);

  const bits = raster.codes && Math.log2(raster.codes[1] - raster.codes[0] + 1);
  const depth = terraceStep === 1 ? `is ${bits}-bit` : 'holds 8-bit values in 16 bits';
  const warnings = [
    ...raster.warnings,
    ...gathered.warnings,
    ...unusedOptions(raster, options),
    ...scaled.warnings,
    placed.assumption ?? placed.warning,
    filled && filledNote(filled),
    terraced && `The file ${depth}, so its slopes are terraces. Smooth them, or use a true 16-bit file.`,
    options.smoothTerraces && !terraceStep && 'Nothing was smoothed, because the file has more than 8 bits.',
  ];
  return {
    grid: georeference
      ? { ...grid, georeference: nodata === undefined ? georeference : { ...georeference, nodata } }
      : grid,
    heights: values,
    format: raster.format,
    warnings: [...new Set(warnings.filter((warning) => typeof warning === 'string'))],
    rangeM: codes && [codes[0] * scaling.scale + scaling.offset, codes[1] * scaling.scale + scaling.offset],
    terraced,
    assumed: { cellSize: placed.assumption !== undefined, ...assumed, ...raster.guessed },
  };
}

function filledNote(voids: readonly Int32Array[]): string {
  if (voids.length === 0)
    return 'Nothing was filled, because no void lies within the ground. One that reaches the edge stays.';
  const cells = voids.reduce((sum, { length }) => sum + length, 0);
  return `${cells} void ${cells === 1 ? 'cell was' : 'cells were'} given heights from the ground around.`;
}

function rescale(values: Float32Array, { scale, offset }: Scaling): void {
  if (scale === 1 && offset === 0) return;
  for (let i = 0; i < values.length; i++) values[i] = values[i] * scale + offset;
}
