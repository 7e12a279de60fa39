/** Headerless grids of unsigned 8 or 16-bit codes, or of 32-bit floats. */
import { InputError } from '../../core/errors.ts';
import { MIN_SIDE, type Size } from '../../core/grid.ts';
import { viewOf } from './png-chunks.ts';
import {
  ALREADY_METRES,
  type ByteOrder,
  checkFileSides,
  MAX_FILE_SIDE,
  MissingOptionError,
  type Pair,
  type Raster,
  sampledRows,
  scalingOf,
} from './raster.ts';
import { readSidecar } from './sidecar.ts';

export interface RawOptions {
  readonly name?: string;
  readonly size?: Size;
  readonly byteOrder?: ByteOrder;
  readonly sidecar?: Uint8Array;
}

type Sampler = (cell: number) => number;

/** Bytes a cell, the commonest first. */
const DEPTHS = [2, 4, 1];
/** Guesses look at this many cells, spread over the file. */
const PROBES = 4096;
/** Nearly every such file is little-endian, so the other order must be this much smoother. */
const CLEARLY = 0.75;

export function hasRawName(name = ''): boolean {
  return /\.(raw|r8|r16|r32)$/i.test(name);
}

function sampler(view: DataView, depth: number, order: ByteOrder): Sampler {
  const little = order === 'little';
  if (depth === 1) return (cell) => view.getUint8(cell);
  return depth === 2 ? (cell) => view.getUint16(2 * cell, little) : (cell) => view.getFloat32(4 * cell, little);
}

function meanOver(cells: number, measure: Sampler): number {
  const probes = Math.min(cells, PROBES);
  let sum = 0;
  // The golden ratio keeps the probes from lining up in one column.
  for (let i = 0; i < probes; i++) sum += measure(cells > PROBES ? Math.floor(((i * 0.618033988749) % 1) * cells) : i);
  return sum / (probes || 1);
}

/** The mean step between cells that are `apart`. A step to a void does not count. */
function roughness(at: Sampler, cells: number, apart: number): number {
  return meanOver(cells - apart, (cell) => {
    const step = Math.abs(at(cell + apart) - at(cell));
    return step < 1e30 ? step : 0;
  });
}

/** The share of floats that are neither heights nor void markers. */
function oddness(at: Sampler, cells: number): number {
  return meanOver(cells, (cell) => {
    const size = Math.abs(at(cell));
    return Number((size > 0 && size < 1e-20) || (size > 1e6 && size < 1e38));
  });
}

function smootherOrder(view: DataView, depth: number): ByteOrder {
  const cells = view.byteLength / depth;
  const samplers = [sampler(view, depth, 'little'), sampler(view, depth, 'big')];
  const odd = samplers.map((at) => (depth === 4 ? oddness(at, cells) : 0));
  const [little, big] = odd[0] === odd[1] ? samplers.map((at) => roughness(at, cells, 1)) : odd;
  return big < CLEARLY * little ? 'big' : 'little';
}

/** The depths that the length allows. Four bytes a cell must also give floats that could be heights. */
function possibleDepths(view: DataView): number[] {
  const floats = (): boolean => oddness(sampler(view, 4, smootherOrder(view, 4)), view.byteLength / 4) < 0.01;
  return DEPTHS.filter((depth) => view.byteLength % depth === 0 && (depth !== 4 || floats()));
}

/** The shape in which each cell is most like the one below it. */
function smoothestShape(view: DataView, depth: number): Size | undefined {
  const cells = view.byteLength / depth;
  if (!Number.isInteger(cells)) return undefined;
  const at = sampler(view, depth, smootherOrder(view, depth));
  let best: Size | undefined;
  let least = Infinity;
  for (let width = MIN_SIDE; width <= Math.min(cells / MIN_SIDE, MAX_FILE_SIDE); width++) {
    const rough = cells % width === 0 ? roughness(at, cells, width) : Infinity;
    if (rough < least) [best, least] = [{ width, height: cells / width }, rough];
  }
  return best;
}

function squareOf(view: DataView, depths: readonly number[]): Size {
  const side = depths.map((depth) => Math.sqrt(view.byteLength / depth)).find(Number.isInteger);
  if (side !== undefined && side >= MIN_SIDE) return { width: side, height: side };
  const likely = smoothestShape(view, depths.includes(4) ? 4 : depths[0]);
  const hint = likely ? ` It is smoothest as ${likely.width}×${likely.height}.` : '';
  throw new MissingOptionError(
    `The file has no header, and its ${view.byteLength} bytes do not make a square map, so its size is unknown.${hint} Give its width and height.`,
    'size',
    likely,
  );
}

export function readRaw(bytes: Uint8Array, options: RawOptions): Raster {
  const view = viewOf(bytes);
  const sidecar = options.sidecar && readSidecar(options.sidecar);
  const bits = sidecar?.bits ?? Number(/\.r(8|16|32)$/i.exec(options.name ?? '')?.[1]);
  const stated = options.size ?? sidecar?.size;
  const { width, height } = stated ?? squareOf(view, bits ? [bits / 8] : possibleDepths(view));
  checkFileSides(width, height);
  const depth = bytes.length / (width * height);
  const depths = bits ? [bits / 8] : DEPTHS.toSorted();
  if (!depths.includes(depth)) {
    const lengths = depths.map((one) => `${one * width * height} at ${8 * one} bits`).join(', or ');
    throw new InputError(
      `The file has ${bytes.length} bytes, but ${width}×${height} cells take ${lengths}. Correct the size${options.size ? '' : ' in its sidecar'}, or export the file again.`,
    );
  }

  const warnings = stated
    ? []
    : [`The file gives no size, so it was taken as ${width}×${height}, which its length fits.`];
  const statedOrder = depth === 1 ? 'little' : (options.byteOrder ?? sidecar?.byteOrder);
  const order = statedOrder ?? smootherOrder(view, depth);
  // Unreal's sidecar stands for little-endian.
  const guessedOrder = statedOrder || (sidecar && order === 'little') ? undefined : order;
  if (guessedOrder) {
    warnings.push(`The file gives no byte order. It was read as ${order}-endian, which gives the smoother ground.`);
  }
  const codes: Pair | undefined = depth === 4 ? undefined : [0, 2 ** (8 * depth) - 1];
  return {
    format: depth === 4 ? 'RAW, 32-bit float' : `RAW, ${8 * depth}-bit`,
    width,
    height,
    rows: (window) => sampledRows(width, window, sampler(view, depth, order)),
    southUp: sidecar?.southUp,
    unitless: !codes && !sidecar?.cellSizeM && !sidecar?.rangeM,
    codes,
    toMetres: codes ? sidecar?.rangeM && scalingOf(codes, sidecar.rangeM) : ALREADY_METRES,
    rangeStated: sidecar?.rangeM !== undefined,
    nodata: sidecar?.voidCode,
    georeference: sidecar?.georeference,
    cell: sidecar?.cellSizeM && { sizeM: sidecar.cellSizeM, stated: true },
    guessed: { size: !stated, byteOrder: guessedOrder },
    warnings,
  };
}
