/** Headerless little-endian heights, and the JSON sidecar that describes them. */

import type { Grid } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { georeferenceJson } from './georeference-schema.ts';
import { type Coding, encodeHeights } from './height-codes.ts';
import { bytesOf, heightRow, type Pieces, utf8 } from './pieces.ts';

export type RowOrder = 'north-first' | 'south-first';

/** 16-bit codes or, with no coding, float32 metres with NaN in voids. */
export function* streamRaw(map: Heightmap, rowOrder: RowOrder, coding?: Coding): Pieces {
  const { height } = map.grid;
  for (let y = 0; y < height; y++) {
    const row = heightRow(map, rowOrder === 'north-first' ? y : height - 1 - y);
    yield bytesOf(coding ? encodeHeights(row, coding) : row);
  }
}

/** `width`, `height` and `bbp` are spelt as Unreal reads them. */
export function writeSidecar(grid: Grid, rowOrder: RowOrder, coding?: Coding): Uint8Array {
  const { width, height, cellSizeM } = grid;
  const { rangeM, voidCode } = coding ?? {};
  const sidecar = { width, height, bbp: coding ? 16 : 32, rangeM, cellSizeM, byteOrder: 'little', rowOrder, voidCode };
  return utf8(`${JSON.stringify({ ...sidecar, georeference: georeferenceJson(grid.georeference) })}\n`);
}
