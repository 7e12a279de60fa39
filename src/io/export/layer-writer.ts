/** Turns a map's layers into files, for the app, the library and every command. Only one layer is in memory at a time. */

import { type NamedPlace, warningsOf } from '../../cartography/cartography.ts';
import { riverCover } from '../../cartography/picture-rivers.ts';
import { findPlaces, namedStems, titleOf } from '../../cartography/places.ts';
import type { JobOptions } from '../../compute/scheduler.ts';
import { cellOf, isOnMap } from '../../core/coordinates.ts';
import { discard } from '../../core/discard.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import type { RiverMap } from '../../landforms/rivers/river-map.ts';
import {
  vectorFrame,
  writeBaysGeoJson,
  writeCoastGeoJson,
  writeLakesGeoJson,
  writeNamesGeoJson,
  writeRiversGeoJson,
  writeSitesGeoJson,
} from '../formats/geojson.ts';
import { streamGeoTiff } from '../formats/geotiff-write.ts';
import { type Pieces, utf8 } from '../formats/pieces.ts';
import { type Pixels, streamPng } from '../formats/png-write.ts';
import { traceCoast } from './coast.ts';
import type { Blend } from './cut.ts';
import { axesOf, writeScatter, writeSplines } from './engine-points.ts';
import { heightFiles } from './height-files.ts';
import {
  CELL_VALUES,
  DRAINAGE_VALUES,
  EXPORT_LAYERS,
  type ExportLayer,
  type FEATURE_LAYERS,
  isOneOf,
  PLAIN_LAYERS,
  type PlainLayer,
  plainFileOf,
} from './layers.ts';
import { MASKS, normalMap, splatMap } from './masks.ts';
import { materialWeights } from './masks-cover.ts';
import { figure } from './masks-ground.ts';
import { describeMaterials, materialFiles } from './material-files.ts';
import { writeMesh } from './mesh.ts';
import { lakesOf } from './mesh-water.ts';
import { notesOf } from './numbers.ts';
import { pictureFiles } from './picture-files.ts';
import type { ExportPlan } from './plan.ts';
import { shadedMapWithRivers, shadedMapWithWater } from './shaded-map.ts';
import type { ExportSource } from './source.ts';
import { writeMapSvg } from './svg.ts';
import { fillsOf } from './svg-fills.ts';
import { flowMap, streamsOf, waterSurface } from './water-surface.ts';
import type { ExportFile } from './zip.ts';

/** A larger picture draws its rivers from cell to cell, since their curves would not fit in memory beside its layers. */
const MAX_CURVED_CELLS = 4096 ** 2;
const TRACED_LAYERS: readonly ExportLayer[] = [
  'rivers',
  'lakes',
  'sites',
  'names',
  'svg',
  'mesh',
  'splines',
  'flow-map',
];

/** Plain data, which a worker can be sent. */
export interface ExportOrder {
  readonly plan: ExportPlan;
  readonly layers: readonly ExportLayer[];
  /** Files are called `STEM_LAYER`, or with no stem `LAYER`. */
  readonly stem?: string;
  /** The layer that is called `STEM` alone. */
  readonly main?: ExportLayer;
  /** Of the heights, in place of their format's usual one. */
  readonly extension?: string;
  readonly meshErrorM?: number;
  /** Whether a text file gives the numbers to type in. */
  readonly notes: boolean;
}

export class LayerWriter {
  /** Of the rivers and lakes, once a file of features has been made. */
  counts?: { readonly reaches: number; readonly lakes: number; readonly closedLakes: number };
  /** Those that only making the files could tell. */
  readonly warnings: Set<string>;
  private readonly remarks: string[] = [];
  private drawn?: RiverMap;
  private found?: readonly NamedPlace[];
  private listed?: Awaited<ReturnType<NonNullable<ExportSource['features']>>>;

  constructor(private readonly source: ExportSource) {
    this.warnings = new Set(warningsOf(source.settings.cartography, source.settings.biomes));
  }

  /** Layers on the map's own grid. `undrained` draws the map with the water that is on it, and no yearly rivers. */
  async *plainFiles(
    asked: readonly PlainLayer[],
    { undrained = false, onProgress }: Pick<JobOptions, 'onProgress'> & { undrained?: boolean } = {},
  ): AsyncGenerator<ExportFile> {
    const { source } = this;
    const layers = PLAIN_LAYERS.filter((layer) => asked.includes(layer));
    for (const [index, layer] of layers.entries()) {
      onProgress?.(index / layers.length);
      yield { name: plainFileOf(layer), pieces: await this.plainPieces(layer, undrained) };
      source.release?.();
    }
  }

  /** Layers as an export's plan shapes them. */
  async *files(order: ExportOrder, onProgress?: (done: number) => void): AsyncGenerator<ExportFile> {
    const { plan, stem, notes } = order;
    const layers = EXPORT_LAYERS.filter((layer) => order.layers.includes(layer));
    // Tracing takes the most memory, so it is done before any file is held.
    if (layers.some((layer) => TRACED_LAYERS.includes(layer))) await this.riverMap();
    for (const [index, layer] of layers.entries()) {
      onProgress?.(index / layers.length);
      yield* this.filesOf(layer, order);
      this.source.release?.();
    }
    const text = notesOf(plan, [...this.remarks, ...plan.warnings, ...this.warnings], layers.includes('height'));
    if (notes) yield { name: `${stem ?? 'notes'}.txt`, pieces: [utf8(text)] };
    onProgress?.(1);
  }

  private async plainPieces(layer: PlainLayer, undrained: boolean): Promise<Pieces> {
    const { source } = this;
    if (isOneOf(DRAINAGE_VALUES, layer)) return streamGeoTiff(source.grid, await source.drainageLayer(layer));
    if (isOneOf(CELL_VALUES, layer))
      return streamGeoTiff(source.grid, await (source.cellLayer?.(layer) ?? source.heights()));
    if (layer === 'map')
      return streamPng(
        await (undrained
          ? shadedMapWithWater(source)
          : shadedMapWithRivers(await this.withRivers(), { natural: true })),
      );
    return [await this.geoJson(layer, true)];
  }

  private async *filesOf(layer: ExportLayer, order: ExportOrder): AsyncGenerator<ExportFile> {
    const source = layer === 'water' || layer === 'scatter' || layer === 'map' ? await this.withRivers() : this.source;
    const { plan, main, extension, meshErrorM } = order;
    const own = layer === 'svg' ? 'map' : layer;
    const stem = layer === main ? (order.stem ?? own) : [order.stem, own].filter(Boolean).join('_');
    switch (layer) {
      case 'height':
        return yield* heightFiles(await this.heightmap(), plan, stem, extension);
      case 'mesh': {
        const water = { rivers: (await this.riverMap()).rivers, lakes: await lakesOf(source) };
        const { bytes, triangles, errorM, warnings } = await writeMesh(source, { maxErrorM: meshErrorM, water });
        for (const warning of warnings) this.warnings.add(warning);
        this.remarks.push(`mesh: ${triangles} triangles, within ${errorM.toPrecision(3)} m. Y is up, in metres.`);
        return yield { name: `${stem}.glb`, pieces: [bytes] };
      }
      case 'materials': {
        const cover = await materialWeights(source);
        source.release?.();
        this.remarks.push(`materials: ${describeMaterials(cover.materials, plan)}`);
        yield* materialFiles(cover, plan, stem);
        return discard([cover.ids.buffer, cover.weights.buffer]);
      }
      case 'water-surface': {
        const levels = await waterSurface(source);
        yield { name: `${stem}.tif`, pieces: streamGeoTiff(source.grid, levels, NaN) };
        return discard([levels.buffer]);
      }
      case 'flow-map': {
        const mask = flowMap(
          source.grid,
          streamsOf(source.grid, (await this.riverMap()).rivers),
          plan.target === 'unreal',
        );
        this.remarks.push(`flow-map: ${mask.scale}`);
        return yield* this.pictureFiles(plan, stem, mask, 'smooth');
      }
      case 'splines': {
        const [{ rivers }, axes] = [await this.riverMap(), axesOf(source.grid, plan)];
        const stems = namedStems(source.grid, rivers, await this.places());
        const names = new Map(
          stems.flatMap(({ place, reaches }) => reaches.map(({ id }) => [id, place.name] as const)),
        );
        this.remarks.push(`splines: ${axes.described}.`);
        return yield {
          name: `${stem}.json`,
          pieces: [writeSplines(source.grid, streamsOf(source.grid, rivers, names), axes)],
        };
      }
      case 'scatter': {
        const axes = axesOf(source.grid, plan);
        const { bytes, count, spacingM } = await writeScatter(source, axes);
        this.remarks.push(`scatter: ${count} trees and rocks, about ${figure(spacingM)} m apart. ${axes.described}.`);
        return yield { name: `${stem}.csv`, pieces: [bytes] };
      }
      case 'svg': {
        const { seaLevelM, cartography } = source.settings;
        const places = await this.places();
        const title = cartography.names.title ?? titleOf(places);
        const features = { ...(await this.riverMap()), title, seaLevelM, places, fills: await fillsOf(source) };
        return yield { name: `${stem}.svg`, pieces: [writeMapSvg(await this.heightmap(), features)] };
      }
      case 'names':
      case 'rivers':
      case 'lakes':
      case 'sites':
      case 'coast':
        return yield { name: `${stem}.geojson`, pieces: [await this.geoJson(layer)] };
      case 'hand':
      case 'wetness':
        return yield { name: `${stem}.tif`, pieces: streamGeoTiff(source.grid, await source.drainageLayer(layer)) };
      case 'map':
        // Terrain3D lights its colour map itself.
        return yield* this.pictureFiles(
          plan,
          stem,
          await shadedMapWithRivers(source, { unlit: plan.target === 'godot' }),
          'smooth',
        );
      default: {
        const mask = await (layer === 'normal'
          ? normalMap(source, plan.target === 'unreal' ? 'directx' : 'opengl')
          : (layer === 'splat' ? splatMap : MASKS[layer].make)(source));
        const apart = layer === 'splat' && plan.target === 'unreal';
        this.remarks.push(`${layer}: ${apart ? 'One file for each layer. They sum to 255.' : mask.scale}`);
        yield* this.pictureFiles(plan, stem, mask, layer === 'splat' ? 'weights' : mask.classes ? 'ids' : 'smooth');
      }
    }
  }

  private pictureFiles(plan: ExportPlan, stem: string, whole: Pixels, blend: Blend): Generator<ExportFile> {
    this.source.release?.();
    return pictureFiles(plan, stem, whole, blend);
  }

  /** The rivers are traced first, since that lets go of every layer. */
  private async withRivers(): Promise<ExportSource> {
    const { source } = this;
    const { grid } = source;
    if (source.rivers || grid.width * grid.height > MAX_CURVED_CELLS) return source;
    const cover = riverCover(grid, (await this.riverMap()).strokes);
    return { ...source, rivers: async () => cover };
  }

  /** `cellToCell` asks for the rivers as they are routed, where the source can give that. */
  private async geoJson(
    layer: (typeof FEATURE_LAYERS)[number] | 'coast' | 'names',
    cellToCell = false,
  ): Promise<Uint8Array> {
    const { grid, settings } = this.source;
    const frame = await vectorFrame(grid);
    for (const warning of frame.warnings) this.warnings.add(warning);
    if (layer === 'names') {
      const places = await this.places();
      return writeNamesGeoJson(
        frame,
        places.map((place) => ({ ...place, place: cellOf(grid, place.at) })),
      );
    }
    if (layer !== 'coast') {
      if (cellToCell) this.listed ??= await this.source.features?.();
      const { rivers, lakes } = (cellToCell && this.listed) || (await this.riverMap());
      this.counts = {
        reaches: rivers.length,
        lakes: lakes.length,
        closedLakes: lakes.filter(({ closed }) => closed).length,
      };
      if (layer === 'rivers') return writeRiversGeoJson(frame, rivers);
      if (layer === 'lakes') return writeLakesGeoJson(frame, lakes);
      const { sites, bays } = await this.riverMap();
      return layer === 'sites' ? writeSitesGeoJson(frame, sites) : writeBaysGeoJson(frame, bays);
    }
    if (settings.seaLevelM !== undefined) {
      return writeCoastGeoJson(frame, traceCoast(await this.heightmap(), settings.seaLevelM));
    }
    this.warnings.add('The map has no sea, so its coast is empty. Give it a sea level for one.');
    return writeCoastGeoJson(frame, []);
  }

  private async places(): Promise<readonly NamedPlace[]> {
    const { cartography, seaLevelM } = this.source.settings;
    const { places, seed } = cartography.names;
    const { grid } = this.source;
    if (places) return places.filter(({ at }) => isOnMap(grid, at));
    const riverMap = await this.riverMap();
    this.found ??= findPlaces(await this.heightmap(), riverMap, seaLevelM, seed);
    this.source.release?.();
    return this.found;
  }

  private async heightmap(): Promise<Heightmap> {
    return { grid: this.source.grid, heights: await this.source.heights() };
  }

  private async riverMap(): Promise<RiverMap> {
    if (!this.drawn) {
      this.drawn = await this.source.riverMap();
      this.source.release?.();
    }
    return this.drawn;
  }
}
