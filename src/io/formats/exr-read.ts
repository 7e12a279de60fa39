import { InputError } from '../../core/errors.ts';
import type { Rect } from '../../core/grid.ts';
import { blockRowsOf, bytesOf, readBlock } from './exr-blocks.ts';
import { type Channel, EXR_SIGNATURE, readExrHeader, SAVE_AS_EXR, UINT } from './exr-header.ts';
import { viewOf } from './png-chunks.ts';
import { ALREADY_METRES, damaged, type Raster, startsWith } from './raster.ts';

/** For the blocks that lie side by side, with all their channels. */
const MAX_BAND_BYTES = 2 ** 26;

export function isExr(bytes: Uint8Array): boolean {
  return startsWith(bytes, EXR_SIGNATURE);
}

function heightChannel(channels: readonly Channel[]): Channel {
  const floats = channels.filter(({ type }) => type !== UINT);
  const named = [/^Y$/i, /^R$/i, /\.Y$/, /\.R$/].map((name) => floats.find((channel) => name.test(channel.name)));
  const channel = named.find(Boolean) ?? (floats.length === 1 ? floats[0] : undefined);
  if (channel) return channel;
  throw new InputError('The EXR has no half or float channel called Y or R. Save the heights as grey or RGB.');
}

/** Scan lines or tiles; of a mipmap, the largest level. */
export function readExr(bytes: Uint8Array): Raster {
  const header = readExrHeader(bytes);
  const { width, height, channels, tile, cellSizeM } = header;
  const channel = heightChannel(channels);
  const scanRows = blockRowsOf(header);
  const [blockWidth, blockHeight] = [Math.min(tile?.width ?? width, width), Math.min(tile?.height ?? scanRows, height)];
  if (width * blockHeight * bytesOf(channels) > MAX_BAND_BYTES) {
    throw new InputError(
      `The EXR's blocks of ${blockWidth}×${blockHeight} cells are too large to read. ${SAVE_AS_EXR}`,
    );
  }
  const across = Math.ceil(width / blockWidth);
  const blocks = across * Math.ceil(height / blockHeight);
  const view = viewOf(bytes);
  // A block starts with its place and its length, and has an entry in the table.
  const placeBytes = tile ? 16 : 4;
  if (header.end + blocks * (8 + placeBytes + 4) > bytes.length) {
    throw damaged('EXR', `its ${bytes.length} bytes cannot hold ${width}×${height} pixels`);
  }

  const blockAt = (column: number, row: number): Float32Array => {
    const index = row * across + column;
    const name = `block ${index + 1} of ${blocks}`;
    const at = Number(view.getBigUint64(header.end + 8 * index, true));
    const start = at + placeBytes + 4;
    const place = tile ? [column, row, 0, 0] : [header.top + row * blockHeight];
    const end = start > bytes.length ? Infinity : start + view.getUint32(start - 4, true);
    if (end > bytes.length || place.some((part, i) => view.getInt32(at + 4 * i, true) !== part)) {
      throw damaged('EXR', `${name} is not where its table says`);
    }
    const size = {
      width: Math.min(blockWidth, width - column * blockWidth),
      height: Math.min(blockHeight, height - row * blockHeight),
    };
    return readBlock(header, channel, bytes.subarray(start, end), size, name);
  };

  function* rows(window: Rect): Generator<Float32Array> {
    const row = new Float32Array(width);
    let band: Float32Array[] = [];
    for (let y = window.y; y < window.y + window.height; y++) {
      const down = y % blockHeight;
      if (down === 0 || y === window.y)
        band = Array.from({ length: across }, (_, i) => blockAt(i, (y - down) / blockHeight));
      for (const [column, values] of band.entries()) {
        const columns = Math.min(blockWidth, width - column * blockWidth);
        row.set(values.subarray(down * columns, (down + 1) * columns), column * blockWidth);
      }
      yield row.subarray(window.x, window.x + window.width);
    }
  }
  return {
    format: 'OpenEXR',
    width,
    height,
    rows,
    unitless: !header.ours,
    toMetres: ALREADY_METRES,
    georeference: header.georeference,
    cell: cellSizeM && { sizeM: cellSizeM, stated: true },
    warnings: [],
  };
}
