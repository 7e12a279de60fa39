/** What the import dialog shows of a file. It runs in the worker, so that only a small picture reaches the page. */

import { MissingOptionError, type Pair, type ReadOptions, type ReadResult } from '../../api/formats.ts';
import { readHeightmap, resample } from '../../api/index.ts';
import { sizeWithin } from '../../api/maps.ts';
import { messageOf } from '../../core/errors.ts';
import type { Size } from '../../core/grid.ts';
import { checkedStatistics, type HeightStatistics, heightStatistics, MAX_HEIGHT_M } from '../../core/heightmap.ts';

const PREVIEW_SIDE = 512;

/** `grid` and `heights` are the picture's, and the rest is the file's. */
export interface Preview extends ReadResult {
  readonly size: Size;
  readonly cellSizeM: Pair;
  /** The file must be cropped or resampled. Its statistics are then those of the picture. */
  readonly oversize: boolean;
  readonly statistics: HeightStatistics;
  /** Why it could not be opened as it was read. */
  readonly problem?: string;
}

export async function previewOf(bytes: Uint8Array, options: ReadOptions): Promise<Preview> {
  let whole: Size | undefined;
  const map = await readHeightmap(bytes, options).catch((error) => {
    if (!(error instanceof MissingOptionError && error.option === 'fit')) throw error;
    whole = error.size;
    return readHeightmap(bytes, { ...options, resample: PREVIEW_SIDE });
  });
  const { width, height, cellSizeM } = map.grid;
  const size = whole ?? { width, height };
  let problem: string | undefined;
  try {
    if (!whole) checkedStatistics(map, MAX_HEIGHT_M);
  } catch (error) {
    problem = messageOf(error);
  }
  return {
    ...map,
    ...(Math.max(width, height) > PREVIEW_SIDE && resample(map, sizeWithin(map.grid, PREVIEW_SIDE))),
    size,
    cellSizeM: [(cellSizeM[0] * width) / size.width, (cellSizeM[1] * height) / size.height],
    oversize: whole !== undefined,
    statistics: heightStatistics(map.heights),
    problem,
  };
}
