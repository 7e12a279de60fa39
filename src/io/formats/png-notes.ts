import type { Georeference } from '../../core/grid.ts';
import { parseGeoreference } from './georeference-schema.ts';
import type { Chunk } from './png-chunks.ts';
import { damaged, isCellSize, isRange, type Pair, startsWith } from './raster.ts';

const KEYWORD = 'Thalweg\0';

/** What a PNG needs to be a heightmap, kept as JSON in a tEXt chunk. */
export interface PngNotes {
  /** The heights of the lowest and highest codes. */
  readonly rangeM: Pair;
  readonly cellSizeM: Pair;
  readonly voidCode?: number;
  readonly georeference?: Georeference;
}

export function encodeNotes(notes: PngNotes): Chunk {
  return { type: 'tEXt', data: new TextEncoder().encode(KEYWORD + JSON.stringify(notes)) };
}

export function findNotes(chunks: readonly Chunk[]): PngNotes | undefined {
  const chunk = chunks.find(({ type, data }) => type === 'tEXt' && startsWith(data, KEYWORD));
  if (!chunk) return undefined;
  const { rangeM, cellSizeM, voidCode, georeference } = parseObject(
    new TextDecoder().decode(chunk.data.subarray(KEYWORD.length)),
  );
  if (isRange(rangeM) && isCellSize(cellSizeM) && (voidCode === undefined || typeof voidCode === 'number')) {
    return { rangeM, cellSizeM, voidCode, georeference: parseGeoreference(georeference, 'PNG') };
  }
  throw damaged('PNG', 'its note of the height range and cell size is not valid');
}

function parseObject(json: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(json) };
  } catch {
    return {};
  }
}
