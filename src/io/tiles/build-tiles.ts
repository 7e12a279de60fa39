/** Writes a tiled world into a folder, and passes over the tiles that an earlier run has left whole. */
import * as v from 'valibot';
import type { JobOptions, SchedulerOptions } from '../../compute/scheduler.ts';
import { partOf } from '../../compute/scheduler.ts';
import { checkArgument, checkOptionNames } from '../../core/arguments.ts';
import type { DetailOptions } from '../../engine/detail.ts';
import { Terrain } from '../../engine/terrain.ts';
import type { Tile } from '../export/layout.ts';
import type { ExportPlan } from '../export/plan.ts';
import { joinPieces, utf8 } from '../formats/pieces.ts';
import { planTiles, type TileOrder, tileAt } from './plan.ts';
import { digestOf, TiledWorld } from './tiled-world.ts';

/** Where tiles go. */
export interface TileFolder {
  /** Undefined if there is no such file. */
  read(name: string): Promise<Uint8Array | undefined>;
  write(name: string, bytes: Uint8Array): Promise<void>;
}

export interface TileOptions extends TileOrder, JobOptions, SchedulerOptions, Pick<DetailOptions, 'detailPercent'> {
  /** Only this one: its column and row, from the north-west. */
  readonly tile?: readonly [column: number, row: number];
}

export interface BuiltTiles {
  readonly built: number;
  /** Those that were there already. */
  readonly kept: number;
  readonly files: readonly string[];
  /** @internal */
  readonly plan: ExportPlan;
}

const OPTIONS =
  'width height tileSize tile region target format layers rangeM detailPercent signal onProgress sliceMs'.split(' ');

/** A tile's last file. It names the world, and each of the tile's other files with its digest. */
const RECEIPT = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ id: v.string(), files: v.record(v.pipe(v.string(), v.regex(/^\w[\w.]*$/)), v.string()) }),
);

function receiptOf({ column, row }: Tile): string {
  return `tile_x${column}_y${row}.json`;
}

/** Its files, if they are all there and of this world. */
async function wholeFilesOf({ id }: TiledWorld, tile: Tile, folder: TileFolder): Promise<string[] | undefined> {
  const { success, output } = v.safeParse(RECEIPT, new TextDecoder().decode(await folder.read(receiptOf(tile))));
  if (!success || output.id !== id) return undefined;
  for (const [name, digest] of Object.entries(output.files)) {
    const bytes = await folder.read(name);
    if (!bytes || (await digestOf([bytes])) !== digest) return undefined;
  }
  return Object.keys(output.files);
}

/** Do not run or edit the terrain meanwhile. */
export async function buildTiles(terrain: Terrain, folder: TileFolder, options: TileOptions): Promise<BuiltTiles> {
  checkArgument(
    terrain instanceof Terrain && typeof folder?.write === 'function' && options,
    'buildTiles',
    'a Terrain, { read, write } and options with a tileSize',
  );
  checkOptionNames('buildTiles', options, OPTIONS);
  const tiling = planTiles(terrain.grid, terrain.parameters.edges === 'wrapped', options);
  const tiles = options.tile ? [tileAt(tiling, options.tile)] : tiling.layout.tiles;
  const world = await TiledWorld.of(terrain, tiling, options);
  const files: string[] = [];
  for await (const { name, pieces } of world.commonFiles()) {
    await folder.write(name, await joinPieces(pieces));
    files.push(name);
  }
  let kept = 0;
  for (const [index, tile] of tiles.entries()) {
    options.signal?.throwIfAborted();
    const there = await wholeFilesOf(world, tile, folder);
    const digests: Record<string, string> = {};
    for await (const { name, pieces } of there
      ? []
      : world.filesOf(tile, partOf(options, index / tiles.length, (index + 1) / tiles.length))) {
      const bytes = await joinPieces(pieces);
      digests[name] = await digestOf([bytes]);
      await folder.write(name, bytes);
    }
    if (there) kept++;
    else await folder.write(receiptOf(tile), utf8(`${JSON.stringify({ id: world.id, files: digests })}\n`));
    files.push(...(there ?? Object.keys(digests)));
  }
  options.onProgress?.(1);
  return { built: tiles.length - kept, kept, files, plan: world.plan };
}
