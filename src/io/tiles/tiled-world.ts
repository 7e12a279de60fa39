/** A map at a size that no GPU holds, as files that are made a tile at a time and in any order. */

import { toHex } from '@exodus/bytes/hex.js';
import { version } from '../../../package.json';
import type { JobOptions } from '../../compute/scheduler.ts';
import { partOf } from '../../compute/scheduler.ts';
import { meanCellSizeM, type Rect, sharedRect } from '../../core/grid.ts';
import { clamp, mix } from '../../core/math.ts';
import { boxOf } from '../../engine/box.ts';
import { type DetailOptions, pyramidOf } from '../../engine/detail.ts';
import type { Terrain } from '../../engine/terrain.ts';
import { centreOn } from '../../generation/regions/lattice.ts';
import type { Parent } from '../../generation/regions/parent.ts';
import { cutHeights } from '../export/cut.ts';
import { axesOf, scatterSpacingM, writeScatter, writeSplines } from '../export/engine-points.ts';
import { extensionOf, tileStem } from '../export/height-files.ts';
import { LayerWriter } from '../export/layer-writer.ts';
import type { ExportLayer } from '../export/layers.ts';
import { gridOfTile, type Tile } from '../export/layout.ts';
import { MASKS } from '../export/masks.ts';
import { figure } from '../export/masks-ground.ts';
import { describeMaterials } from '../export/material-files.ts';
import { notesOf } from '../export/numbers.ts';
import { pictureFiles } from '../export/picture-files.ts';
import { type ExportPlan, planExport } from '../export/plan.ts';
import { type ExportSource, sourceOfTerrain } from '../export/source.ts';
import { targetOf } from '../export/targets.ts';
import { describeFlowMap, flowMap } from '../export/water-surface.ts';
import type { ExportFile } from '../export/zip.ts';
import { vectorFrame } from '../formats/geojson.ts';
import { streamGeoTiff } from '../formats/geotiff-write.ts';
import { utf8 } from '../formats/pieces.ts';
import { TILE_LAYERS, type TilePlan, UNTILED } from './plan.ts';
import { linesOfTile, riversGeoJson } from './rivers.ts';
import { sourceOfTile, type TileGround } from './source.ts';
import { mosaicVrt, rawVrt } from './vrt.ts';
import { streamOf, streamsOn, waterSurfaceOn } from './water.ts';

export const MANIFEST_FILE = 'manifest.json';
/** The cells beyond a tile that its pictures look at. */
const MARGIN = 36;
/** The contrast of masks is fitted on a square of this side. */
const SAMPLE_SIDE = 384;

const LINES: readonly ExportLayer[] = ['rivers', 'splines'];
/** These are made from the world's streams and in its axes, which a tile's own layers do not know. */
const FOR_ENGINES: readonly ExportLayer[] = ['water-surface', 'flow-map', 'scatter'];

function grown({ x, y, width, height }: Rect, cells: number): Rect {
  return { x: x - cells, y: y - cells, width: width + 2 * cells, height: height + 2 * cells };
}

export async function digestOf(parts: readonly (ArrayBufferView | string)[]): Promise<string> {
  const digest = async (bytes: ArrayBufferView): Promise<string> =>
    toHex(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes as BufferSource)));
  const digests = await Promise.all(parts.map((part) => digest(typeof part === 'string' ? utf8(part) : part)));
  return (await digest(utf8(digests.join()))).slice(0, 32);
}

/** Of the streams on its land: the most discharge, and the discharge of a square metre. */
function flowsOf({ layers: { heights, discharge, areas }, seaLevelM }: Parent): { most: number; runoff: number } {
  let [most, sum, areaM2] = [0, 0, 1e-9];
  for (let cell = 0; cell < heights.length; cell++) {
    if (!(heights[cell] > seaLevelM && discharge[cell] > 0)) continue;
    [most, sum, areaM2] = [Math.max(most, discharge[cell]), sum + discharge[cell], areaM2 + areas[cell]];
  }
  return { most, runoff: sum / areaM2 };
}

export class TiledWorld {
  private sampled = false;

  private constructor(
    /** Differs for any two worlds whose tiles differ. */
    readonly id: string,
    readonly tiling: TilePlan,
    readonly plan: ExportPlan,
    private readonly ground: TileGround,
    private readonly map: ExportSource,
  ) {}

  /** The terrain must stay as it is until `commonFiles` have been made. */
  static async of(terrain: Terrain, tiling: TilePlan, options: DetailOptions = {}): Promise<TiledWorld> {
    const { grid, parameters, state } = terrain;
    const { window, layout, layers, choice } = tiling;
    let waters = new Uint8Array();
    const margined = { ...window, rect: grown(window.rect, MARGIN) };
    const pyramid = await pyramidOf(terrain, margined, options, async (drainage) => {
      waters = Uint8Array.from(await drainage.habitats(), (code) => code >> 8);
    });
    const { parent, rangeM } = pyramid;
    const map = sourceOfTerrain(terrain);
    const { settings } = map;
    const [min, max] = rangeM;
    const plan = planExport(grid, { ...parent.statistics, min, max }, choice, settings.seaLevelM, layout);
    const { most, runoff } = flowsOf(parent);
    const whole = { grid: layout.grid, min, max, fitted: new Map([['most flow', most]]) };
    const span = [0, window.rect.height].map((row) =>
      mix(...settings.latitudes, centreOn(window, 1, window.rect.y + row - 0.5) / grid.height),
    );
    const riverWidthScale = Math.max(Math.min(settings.riverWidthScale, 1), settings.riverWidthScale * window.step[0]);
    const ground = {
      pyramid,
      parameters,
      settings: { ...settings, riverWidthScale, latitudes: [span[0], span[1]] as const },
      corner: window.rect,
      whole,
      waters,
      runoff,
    };
    const { heights, discharge } = parent.layers;
    const facts = [
      version,
      state.backend.adapter,
      plan,
      layers,
      window,
      parameters,
      settings,
      terrain.steps,
      options.detailPercent,
    ];
    const id = await digestOf([heights, discharge, waters, JSON.stringify(facts)]);
    return new TiledWorld(id, tiling, plan, ground, map);
  }

  /** All that is the same for every tile: the manifest, the notes, the VRTs, and the layers that are not tiled. */
  async *commonFiles(): AsyncGenerator<ExportFile> {
    const { plan, tiling, id, ground } = this;
    const { grid, size, tiles } = plan.layout;
    const voids = ground.pyramid.parent.statistics.voids > 0;
    const vrts: Record<string, string> = {};
    for (const layer of tiling.layers) {
      if (layer === 'height' ? plan.format === 'json' : !(layer in MASKS)) continue;
      const ending =
        layer !== 'height' ? (plan.target === 'gis' ? 'tif' : 'png') : this.isRaw ? 'vrt' : extensionOf(plan);
      const nameOf = (tile: Tile): string => `${this.stemOf(layer, tile)}.${ending}`;
      vrts[layer] = `${this.stemOf(layer)}.vrt`;
      yield { name: vrts[layer], pieces: [await mosaicVrt(plan, nameOf, layer === 'height', voids)] };
    }
    const layers = tiling.layers.filter((layer) => UNTILED.includes(layer));
    yield* new LayerWriter(this.map).files({ plan, layers, stem: plan.target, notes: false });
    const { materials } = ground.settings.cartography.materials;
    const untiled = targetOf(plan.target).layers.filter((layer) => !TILE_LAYERS.includes(layer));
    const { described } = axesOf(grid, plan);
    const descriptions: Partial<Record<ExportLayer, string>> = {
      materials: describeMaterials(materials, plan),
      'water-surface': 'the level of all water in metres, north row first, and NaN where it is dry.',
      'flow-map': describeFlowMap(plan.target === 'unreal'),
      splines: `${described}, for the whole world.`,
      scatter: `trees and rocks, about ${figure(this.scatterSpacingM)} m apart. ${described}, for the whole world.`,
    };
    const remarks = [
      ...tiling.layers.flatMap((layer) => (descriptions[layer] ? `${layer}: ${descriptions[layer]}` : [])),
      ...(untiled.length > 0
        ? [`Not made in tiles: ${untiled.join(', ')}. An export of one map or region has them.`]
        : []),
    ];
    yield { name: `${plan.target ?? 'notes'}.txt`, pieces: [utf8(notesOf(plan, [...remarks, ...plan.warnings]))] };
    const last = tiles[tiles.length - 1];
    const manifest = {
      thalweg: 'tiles',
      version: 1,
      id,
      ...size,
      cellSize: grid.cellSizeM,
      box: boxOf(grid, { ...size, x: 0, y: 0 }),
      target: plan.target,
      format: plan.format,
      range: plan.rangeM,
      rowOrder: plan.rowOrder,
      tileSize: tiling.choice.tileSize,
      sharedSamples: tiling.shared,
      columns: last.column + 1,
      rows: last.row + 1,
      layers: tiling.layers,
      vrts,
      tiles: tiles.map((tile) => ({
        ...tile,
        box: boxOf(grid, tile),
        ...(tiling.layers.includes('height') && { file: `${this.stemOf('height', tile)}.${extensionOf(plan)}` }),
      })),
    };
    yield { name: MANIFEST_FILE, pieces: [utf8(`${JSON.stringify(manifest, undefined, 2)}\n`)] };
  }

  async *filesOf(tile: Tile, job: JobOptions = {}): AsyncGenerator<ExportFile> {
    const { plan, tiling, ground } = this;
    const { layers, shared } = tiling;
    const { grid } = plan.layout;
    const onCells = layers.filter((layer) => ![...UNTILED, ...LINES].includes(layer));
    if (onCells.length > 0) yield* this.cellFiles(tile, onCells, job);
    if (layers.includes('height') && this.isRaw) {
      const stem = this.stemOf('height', tile);
      yield { name: `${stem}.vrt`, pieces: [rawVrt(plan, tile, `${stem}.${extensionOf(plan)}`)] };
    }
    if (!layers.some((layer) => LINES.includes(layer))) return;
    const lines = linesOfTile(ground, grown(tile, -shared / 2));
    if (layers.includes('rivers'))
      yield { name: `${this.stemOf('rivers', tile)}.geojson`, pieces: [riversGeoJson(lines, await vectorFrame(grid))] };
    if (!layers.includes('splines')) return;
    const streams = lines.map((line, id) => streamOf(line, meanCellSizeM(grid), id));
    yield { name: `${this.stemOf('splines', tile)}.json`, pieces: [writeSplines(grid, streams, axesOf(grid, plan))] };
  }

  /** The files that need the tile's ground. */
  private async *cellFiles(tile: Tile, layers: readonly ExportLayer[], job: JobOptions): AsyncGenerator<ExportFile> {
    const { plan, tiling, ground } = this;
    const { pyramid, corner } = ground;
    await this.fitContrast(job);
    const own = sharedRect({ ...tile, x: corner.x + tile.x, y: corner.y + tile.y }, tiling.window.rect) as Rect;
    const rect = pyramid.within(grown(own, layers.some((layer) => layer !== 'height') ? MARGIN : 0));
    const source = await sourceOfTile(ground, rect, layers.includes('flow'), partOf(job, 0, 0.8));
    const placed = gridOfTile(
      { ...plan.layout, last: tile },
      { ...tile, ...rect, x: rect.x - corner.x, y: rect.y - corner.y },
    );
    const inner = { ...tile, x: own.x - rect.x, y: own.y - rect.y };
    const layout = { grid: placed, size: tile, tiles: [inner], last: plan.layout.tiles.at(-1) };
    if (layers.includes('water-surface')) {
      const levels = cutHeights(await waterSurfaceOn(ground, rect, source), rect, inner);
      const name = `${this.stemOf('water-surface', tile)}.tif`;
      yield { name, pieces: streamGeoTiff(gridOfTile(layout, inner), levels, NaN) };
    }
    if (layers.includes('flow-map')) {
      const flows = flowMap(source.grid, streamsOn(ground, rect), plan.target === 'unreal');
      yield* pictureFiles({ ...plan, layout }, this.stemOf('flow-map'), flows, 'smooth');
    }
    if (layers.includes('scatter')) {
      const { grid } = plan.layout;
      const cells = { ...tile, width: own.width - tiling.shared, height: own.height - tiling.shared };
      const { bytes } = await writeScatter(source, axesOf(grid, plan), cells, this.scatterSpacingM);
      yield { name: `${this.stemOf('scatter', tile)}.csv`, pieces: [bytes] };
    }
    const order = {
      plan: { ...plan, layout },
      layers: layers.filter((layer) => !FOR_ENGINES.includes(layer)),
      stem: plan.target,
      main: plan.target && ('height' as const),
      notes: false,
    };
    yield* new LayerWriter(source as ExportSource).files(order, partOf(job, 0.8, 1).onProgress);
  }

  private get scatterSpacingM(): number {
    const { grid, tiles } = this.plan.layout;
    return scatterSpacingM({ ...grid, width: tiles[0].width, height: tiles[0].height });
  }

  private get isRaw(): boolean {
    return this.plan.format === 'r16' || this.plan.format === 'r32';
  }

  /** As `LayerWriter` names its files. */
  private stemOf(layer: ExportLayer, tile?: Tile): string {
    const { target } = this.plan;
    const stem = !target ? layer : layer === 'height' ? target : `${target}_${layer}`;
    return tile
      ? tileStem(stem, { ...this.plan, layout: { ...this.plan.layout, last: this.plan.layout.tiles.at(-1) } }, tile)
      : stem;
  }

  /** Around the highest ground, which is the same place for every tile. */
  private async fitContrast({ signal }: JobOptions): Promise<void> {
    const { ground, tiling } = this;
    const masks = (['flow', 'curvature'] as const).filter((layer) => tiling.layers.includes(layer));
    if (masks.length === 0 || this.sampled) return;
    const { parent, lattice } = ground.pyramid;
    const peak = parent.layers.heights.reduce((best, own, cell, all) => (own > all[best] ? cell : best), 0);
    const { rect: world } = tiling.window;
    const first = (cell: number, axis: number, start: number, side: number): number =>
      Math.round(
        clamp(cell / lattice.step[axis] - SAMPLE_SIDE / 2, start, Math.max(start + side - SAMPLE_SIDE, start)),
      );
    const x = first(parent.rect.x + (peak % parent.rect.width), 0, world.x, world.width);
    const y = first(parent.rect.y + Math.floor(peak / parent.rect.width), 1, world.y, world.height);
    const rect = sharedRect({ x, y, width: SAMPLE_SIDE, height: SAMPLE_SIDE }, world) as Rect;
    const source = await sourceOfTile(ground, rect, true, { signal });
    for (const layer of masks) await MASKS[layer].make(source);
    this.sampled = true;
  }
}
