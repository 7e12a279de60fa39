/** Takes a project from a map that is open. */

import type { JobOptions } from '../../compute/scheduler.ts';
import { type Rect, sharedRect } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { MAX_SOIL } from '../../domain/cells.ts';
import type { Terrain } from '../../engine/terrain.ts';
import type { PlateRaster } from '../../generation/world/plate-raster.ts';
import type { FullRecipe } from '../../generation/world/recipe.ts';
import type { PaintLayers } from '../../landforms/brushes/painting.ts';
import { TILE } from '../../landforms/rivers/tiles.ts';
import { NO_WATERWAYS, type Waterways } from '../../landforms/rivers/waterways.ts';
import { PROJECT_VERSION, type StoredWaterways, writeManifest } from './manifest.ts';
import { CELL_PARTS, isKept, PAINT_PARTS, stripsOf } from './parts.ts';

/** A map, and where it came from. */
export interface MapWithSource {
  readonly name: string;
  readonly terrain: Terrain;
  /** What a reset returns to. */
  readonly source: Heightmap & { readonly waterways?: Waterways };
  readonly recipe?: FullRecipe;
  /** @internal */
  readonly plates?: PlateRaster;
  /** @internal */
  readonly lesson?: string;
}

export interface PreviousSave {
  readonly paintLayers?: PaintLayers;
  /** The cells that have changed since. */
  readonly dirty?: Rect;
}

export interface CaptureOptions extends JobOptions {
  /** With the water and what it carries. */
  readonly wet: boolean;
  readonly app?: Record<string, unknown>;
  /** Asked once the map is held still. For a save that adds to an earlier one, it tells what that one holds. */
  earlier?(now: PaintLayers): PreviousSave | undefined;
}

/** It may keep the words. The next part waits for it. */
export type PartSink = (name: string, words: Uint32Array<ArrayBuffer>) => Promise<void>;

function stored({ courses, deltas, style }: Waterways): StoredWaterways {
  const own = courses.map(({ kind, handles, path, patch }) => ({
    kind,
    handles,
    path,
    tiles: [...patch.tiles.keys()],
  }));
  return { courses: own, beds: true, deltas, style } as unknown as StoredWaterways;
}

function cutsOf({ courses }: Waterways, part: 'tiles' | 'beds'): Uint32Array<ArrayBuffer> {
  const tiles = courses.flatMap(({ patch }) =>
    [...patch.tiles.keys()].map((tile) => patch[part].get(tile) as Float32Array),
  );
  const cuts = new Float32Array(tiles.length * TILE * TILE);
  for (const [index, tile] of tiles.entries()) cuts.set(tile, index * TILE * TILE);
  return new Uint32Array(cuts.buffer);
}

/** Gives the text of the manifest, once every part has gone to `sink`. The map is held still meanwhile. */
export function captureProject(work: MapWithSource, sink: PartSink, options: CaptureOptions): Promise<string> {
  const { name, terrain, source, recipe, plates, lesson } = work;
  const { wet, app, signal, onProgress } = options;
  return terrain.inspect(async ({ backend, grid, fields, layers, painting, clock, parameters, waterways }) => {
    const paintLayers = painting.save();
    const earlier = options.earlier?.(paintLayers);
    const strips = stripsOf(grid);
    for (const [index, strip] of strips.entries()) {
      signal?.throwIfAborted();
      onProgress?.(index / strips.length);
      const [first, length] = [strip.y * strip.width, strip.height * strip.width];
      if (!earlier) await sink(`opened/${index}`, new Uint32Array(source.heights.slice(first, first + length).buffer));
      if (earlier && !(earlier.dirty && sharedRect(earlier.dirty, strip))) continue;
      const cells = await backend.read(fields.cells, strip);
      for (const [word, part] of CELL_PARTS.entries()) {
        if (!isKept(part, wet)) continue;
        // The rest of the soil's word tells how the water last moved.
        const bits = part === 'soil' ? MAX_SOIL : -1;
        const words = new Uint32Array(length);
        for (let cell = 0; cell < length; cell++) words[cell] = cells[4 * cell + word] & bits;
        await sink(`${part}/${index}`, words);
      }
      for (const [name, field] of Object.entries(layers)) {
        await sink(
          `layers/${name}/${index}`,
          new Uint32Array((await backend.read(field, strip)).buffer as ArrayBuffer),
        );
      }
    }
    const opened = source.waterways ?? NO_WATERWAYS;
    for (const paintLayer of PAINT_PARTS) {
      if (paintLayers[paintLayer] !== earlier?.paintLayers?.[paintLayer])
        await sink(`paint/${paintLayer}`, new Uint32Array(paintLayers[paintLayer].slice().buffer));
    }
    for (const [when, own] of Object.entries({ now: waterways, opened })) {
      await sink(`cuts/${when}`, cutsOf(own, 'tiles'));
      await sink(`beds/${when}`, cutsOf(own, 'beds'));
    }
    if (!earlier && plates) await sink('plates', Uint32Array.from(plates.codes));
    return writeManifest({
      thalweg: 'project',
      version: PROJECT_VERSION,
      name,
      grid: grid as never,
      wet,
      scale: terrain.scale,
      parameters,
      biomes: terrain.biomes,
      clock,
      layers: Object.keys(layers),
      springs: painting.springs.map(({ place, cells }) => ({ place: [...place], cells })),
      waterways: stored(waterways),
      openedWaterways: stored(opened),
      recipe,
      plates: plates && { width: plates.width, height: plates.height },
      lesson,
      app,
    });
  });
}
