/** Rivers are shaped on a copy of a terrain's ground, and the change is then made to its cells. */

import { ulps } from '../compute/rounding.ts';
import type { Scheduler } from '../compute/scheduler.ts';
import { type Rect, unionRect } from '../core/grid.ts';
import { type Heightmap, heightStatistics } from '../core/heightmap.ts';
import { clamp } from '../core/math.ts';
import { MAX_GROUND, toGround, VOID } from '../domain/cells.ts';
import { type Boundary, scaleOf } from '../domain/map-parameters.ts';
import { unmaskedShareSampler } from '../domain/mask.ts';
import { Earthworks } from '../landforms/rivers/earthworks.ts';
import { Land } from '../landforms/rivers/land.ts';
import { Patch, rectOfTile, TILE } from '../landforms/rivers/tiles.ts';
import { isSameCourse, type Waterways } from '../landforms/rivers/waterways.ts';
import { RowSum } from './ledger.ts';
import type { MapState } from './state.ts';

/** Tiles are moved a block of this many cells each way at a time. */
const BLOCK = 256;

/** Earthworks on the copy, and the patch that gathers all that they change. */
export function createEarthworks(
  scheduler: Scheduler,
  copy: Heightmap,
  boundary: Boundary,
  signal?: AbortSignal,
): { works: Earthworks; patch: Patch } {
  const land = new Land(copy, boundary, scaleOf(copy.grid, heightStatistics(copy.heights), boundary));
  const patch = new Patch();
  return { works: new Earthworks(scheduler, land, signal, patch), patch };
}

/**
 * Moves the cells' ground by as much of a patch as the mask allows, counts that, and returns the cells that it spans.
 * `track` makes each write.
 */
export async function applyPatch(
  { backend, grid, fields: { cells }, painting, accounts }: MapState,
  patch: Patch,
  track: (block: Rect, write: () => Promise<void>) => Promise<void>,
): Promise<Rect | undefined> {
  const blocks = new Map<number, { rect: Rect; changes: Float32Array; beds: Float32Array }[]>();
  for (const [tile, changes] of patch.tiles) {
    const rect = rectOfTile(cells, tile);
    const block = Math.floor(rect.y / BLOCK) * BLOCK + Math.floor(rect.x / BLOCK);
    const own = { rect, changes, beds: patch.beds.get(tile) as Float32Array };
    if (!blocks.get(block)?.push(own)) blocks.set(block, [own]);
  }
  const freedomAt = unmaskedShareSampler(painting.paintLayer('mask'), grid);
  let spanned: Rect | undefined;
  for (const tiles of blocks.values()) {
    const block = tiles.map(({ rect }) => rect).reduce(unionRect);
    const data = await backend.read(cells, block);
    const [carved, built] = [0, 1].map(() => new RowSum(accounts.rowAreas));
    for (const { rect, changes, beds } of tiles) {
      for (let own = 0; own < changes.length; own++) {
        if (changes[own] === 0) continue;
        const [x, y] = [rect.x + (own % TILE), rect.y + Math.floor(own / TILE)];
        const word = 4 * ((y - block.y) * block.width + x - block.x);
        const ground = data[word] | 0;
        if (ground === VOID) continue;
        const [moved, bed] = [ground + toGround(changes[own] * freedomAt(x, y)), toGround(beds[own])];
        // A sum of floats would leave specks of pits in a level bed.
        const rounded = Math.abs(moved - bed) <= 1 + ulps(4, Math.abs(ground) + Math.abs(bed));
        const change = clamp(rounded ? bed : moved, -MAX_GROUND, MAX_GROUND) - ground;
        data[word] = ground + change;
        carved.add(y, Math.max(-change, 0));
        built.add(y, Math.max(change, 0));
      }
    }
    await track(block, () => {
      accounts.book({ carved: carved.sum, built: built.sum });
      return backend.write(cells, data, block);
    });
    spanned = unionRect(spanned ?? block, block);
  }
  return spanned;
}

/** @internal A river's patch is taken back when it is moved or removed, so a new one must keep only what the mask let it cut. */
export function maskNewCourses({ grid, painting, waterways }: MapState, { courses }: Waterways): void {
  const freedomAt = unmaskedShareSampler(painting.paintLayer('mask'), grid);
  for (const course of courses) {
    if (waterways.courses.some((old) => isSameCourse(old, course))) continue;
    course.patch.eachCell(grid, (x, y, own, changes, beds) => {
      beds[own] -= changes[own] * (1 - freedomAt(x, y));
      changes[own] *= freedomAt(x, y);
    });
  }
}

/** Tells the rivers of an edit that gives the ground new heights, so that removing one does not bring back the old. */
export function reshapeCourses(
  state: MapState,
  rect: Rect,
  riseM: (heightM: number, x: number, y: number) => number,
): void {
  const { grid, painting, waterways } = state;
  const freedomAt = unmaskedShareSampler(painting.paintLayer('mask'), grid);
  const courses = waterways.courses.map((course) => {
    const patch = course.patch.reshaped(grid, rect, (heightM, x, y) => freedomAt(x, y) * riseM(heightM, x, y));
    return patch === course.patch ? course : { ...course, patch };
  });
  if (courses.some((course, index) => course !== waterways.courses[index])) state.waterways = { ...waterways, courses };
}
