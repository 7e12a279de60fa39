/** Writes a command's own layers into its folder, and reports on those that follow from the drainage. */

import type { Waterways } from '../api/editing.ts';
import {
  type ExportSource,
  type HeightmapSource,
  type HeightmapSourceOptions,
  LayerWriter,
  type PlainLayer,
  sourceOfHeightmap,
} from '../api/exports.ts';
import type { Backend, BiomeTable } from '../api/index.ts';
import {
  BIOME_PASSES,
  classesOf,
  DRAINAGE_LAYERS,
  DRAINAGE_PASSES,
  readBiomeTable,
  STANDARD_BIOMES,
} from '../api/maps.ts';
import type { ClimateParameters } from '../api/parameters.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { readText } from './input.ts';
import type { OutputFolder } from './output.ts';
import { figure, progress } from './report.ts';

export const DRAINED_LAYERS = [...DRAINAGE_LAYERS, 'rivers', 'lakes', 'bays', 'sites', 'map'] as const;

export interface Outcome {
  readonly names: string[];
  readonly computeSeconds: number;
  readonly warnings: readonly string[];
  readonly adapter: string;
  readonly peakGpuBytes: number;
  readonly parameters: ClimateParameters;
  readonly counts?: { readonly reaches: number; readonly lakes: number; readonly closedLakes: number };
  /** The name of each id in biomes.tif. */
  readonly biomes?: readonly string[];
}

export const BIOMES_OPTION = ['--biomes <file>', 'a JSON table to use in place of the standard biomes'] as const;

export const MATERIALS_OPTION = [
  '--materials <file>',
  'a JSON table to use in place of the standard materials',
] as const;

export function biomesFrom(file: string | undefined): BiomeTable {
  return file === undefined ? STANDARD_BIOMES : readBiomeTable(readText(file));
}

export function countRows({ counts, parameters }: Partial<Pick<Outcome, 'counts' | 'parameters'>>): string[][] {
  if (!counts || !parameters) return [];
  return [
    ['River reaches', `${counts.reaches}, from ${figure(parameters.riverAreaM2)} m² of land`],
    ['Lakes', `${counts.lakes}, ${counts.closedLakes} of them closed`],
  ];
}

/** Compiles the passes first, so that they are not timed. */
export async function openSource(
  backend: Backend,
  map: Heightmap & { readonly waterways?: Waterways },
  { parameters, biomes, cartography }: HeightmapSourceOptions,
  layers: readonly string[],
): Promise<HeightmapSource> {
  const has = (...names: string[]): boolean => names.some((name) => layers.includes(name));
  const drains = layers.some((layer) => layer !== 'height' && layer !== 'project');
  const passes = [...(drains ? DRAINAGE_PASSES : []), ...(has('biomes', 'map') ? BIOME_PASSES : [])];
  for (const pass of passes) await backend.prepare(pass);
  const rivers = { bays: has('bays'), parameters: has('sites', 'svg', 'names', 'splines') ? {} : { sites: 0 } };
  const source = sourceOfHeightmap(backend, map, {
    parameters,
    biomes,
    cartography,
    rivers,
    sliceMs: 100,
    onProgress: progress('Drainage'),
  });
  return map.waterways ? source : { ...source, features: () => source.withDrainage((drainage) => drainage.features()) };
}

/** Writes layers on the map's own grid. */
export async function writePlainLayers(
  folder: OutputFolder,
  source: ExportSource,
  layers: readonly string[],
  undrained = false,
): Promise<Pick<Outcome, 'names' | 'counts' | 'warnings'>> {
  const writer = new LayerWriter(source);
  const names: string[] = [];
  for await (const { name, pieces } of writer.plainFiles(layers as PlainLayer[], {
    undrained,
    onProgress: progress('Layers'),
  })) {
    await folder.add(name, pieces);
    names.push(name);
  }
  return { names, counts: writer.counts, warnings: [...writer.warnings] };
}

export async function writeDrainedLayers(
  backend: Backend,
  folder: OutputFolder,
  source: HeightmapSource,
  layers: readonly string[],
): Promise<Outcome> {
  const parameters = await source.withDrainage(async (drainage) => drainage.parameters);
  return {
    ...(await writePlainLayers(folder, source, layers)),
    computeSeconds: source.computeSeconds(),
    adapter: backend.adapter,
    peakGpuBytes: backend.peakGpuBytes,
    parameters,
    biomes: layers.includes('biomes') ? classesOf(source.settings.biomes).map(({ name }) => name) : undefined,
  };
}
