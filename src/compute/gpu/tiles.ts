/** The tiles by which a pass skips the parts of a grid where nothing goes on. */
import type { TileSkipping } from '../pass.ts';

/** Small enough to follow a ragged coast. */
export const TILE = { TILE_WIDTH: 8, TILE_HEIGHT: 8 } as const;

/** The least stamp of a tile that a call must run. */
export function leastStamp({ tick, changedSince }: TileSkipping): number {
  return changedSince === undefined ? 2 * tick - 1 : 2 * changedSince;
}
