/** Drains a map and writes the layers that follow from that, for `drain`, `rivers` and `generate`. */

import { existsSync } from 'node:fs';
import { type BiomeTable, classesOf, classify, lookupOf, readBiomeTable, STANDARD_BIOMES } from '../climate/biomes.ts';
import { findHabitats } from '../climate/habitat.ts';
import type { ClimateParameters } from '../climate/parameters.ts';
import { soak } from '../climate/soak.ts';
import type { Backend } from '../compute/backend.ts';
import { InputError } from '../core/errors.ts';
import type { CellPoint } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { pick } from '../domain/parameters.ts';
import { accumulate } from '../drainage/accumulate.ts';
import { type Catchment, gauge } from '../drainage/catchment.ts';
import { discharge } from '../drainage/discharge.ts';
import { DRAIN_PARAMETERS, DRAINAGE_LAYERS, drain, HYDROLOGY_LAYERS } from '../drainage/drainage.ts';
import { label } from '../drainage/label.ts';
import { route } from '../drainage/route.ts';
import { runoff } from '../drainage/runoff.ts';
import { shadeMap } from '../engine/picture.ts';
import { riverCover } from '../engine/picture-rivers.ts';
import {
  type CatchmentFeature,
  vectorFrame,
  writeBaysGeoJson,
  writeCatchmentsGeoJson,
  writeLakesGeoJson,
  writeRiversGeoJson,
  writeSitesGeoJson,
} from '../io/formats/geojson.ts';
import { writeGeoTiff } from '../io/formats/geotiff-write.ts';
import { writePicturePng } from '../io/formats/png-write.ts';
import { RIVER_PARAMETERS, type RiverParameters } from '../landforms/rivers/parameters.ts';
import { mapRivers } from '../landforms/rivers/river-map.ts';
import type { Waterways } from '../landforms/rivers/waterways.ts';
import { readText } from './input.ts';
import type { OutputFolder } from './output.ts';
import { figure, progress } from './report.ts';

export const DRAINED_LAYERS = [...DRAINAGE_LAYERS, 'rivers', 'lakes', 'bays', 'sites', 'map'] as const;

export interface Outlets {
  /** `asked` is the option as it was typed. One with a `mask` also gets a raster of that name. */
  readonly places: readonly { readonly asked: string; readonly place: CellPoint; readonly mask?: string }[];
  readonly snapCells?: number;
  /** Whether they go into catchments.geojson. */
  readonly outlined: boolean;
}

export interface Request {
  readonly map: Heightmap;
  readonly changes: Partial<ClimateParameters & RiverParameters>;
  /** With these, the rivers are written as curves, and not from cell to cell. */
  readonly waterways?: Waterways;
  readonly biomes: BiomeTable;
  readonly layers: readonly string[];
  /** Places whose catchments are written too. */
  readonly outlets?: Outlets;
  readonly folder: OutputFolder;
}

export interface Outcome {
  readonly names: string[];
  readonly computeSeconds: number;
  readonly warnings: readonly string[];
  readonly adapter: string;
  readonly peakGpuBytes: number;
  readonly parameters: ClimateParameters;
  readonly counts?: { readonly reaches: number; readonly lakes: number; readonly closedLakes: number };
  readonly catchment?: Catchment;
  readonly catchments?: readonly Catchment[];
  /** The name of each id in biomes.tif. */
  readonly biomes?: readonly string[];
}

export const BIOMES_OPTION = ['--biomes <file>', 'a JSON table to use in place of the standard biomes'] as const;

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

/** Each layer is written before the next is read, so that only one is in memory. */
export async function writeDrainedLayers(
  backend: Backend,
  { map, changes, biomes, layers, outlets, folder, waterways }: Request,
): Promise<Outcome> {
  const { grid } = map;
  const natural = layers.includes('biomes') || layers.includes('map');
  for (const pass of [
    route,
    runoff,
    discharge,
    accumulate,
    label,
    ...(natural ? [soak, findHabitats] : []),
    ...(outlets ? [gauge] : []),
  ]) {
    await backend.prepare(pass);
  }
  let computeSeconds = 0;
  const timed = async <T>(work: () => Promise<T>): Promise<T> => {
    const start = performance.now();
    const result = await work();
    await backend.finish();
    computeSeconds += (performance.now() - start) / 1000;
    return result;
  };
  const names: string[] = [];
  const add = (name: string, bytes: Uint8Array): Promise<void> => {
    onLayers(Math.min(names.push(name) / (layers.length + 1), 1));
    return folder.add(name, bytes);
  };

  const options = {
    parameters: pick(DRAIN_PARAMETERS, changes),
    biomes,
    sliceMs: 100,
    onProgress: progress('Drainage'),
  };
  const drainage = await timed(() => drain(backend, map, options));
  const onLayers = progress('Layers');
  onLayers(0);
  const catchments: Catchment[] = [];
  const polygons: CatchmentFeature[] = [];
  for (const { asked, place, mask } of outlets?.places ?? []) {
    const { inside, outline, ...measures } = await timed(() => drainage.catchment(place, outlets?.snapCells)).catch(
      (error) => {
        throw error instanceof InputError ? new InputError(`${asked}: ${error.message}`) : error;
      },
    );
    catchments.push(measures);
    polygons.push({ ...measures, outline });
    if (mask) await add(mask, await writeGeoTiff(grid, inside));
  }
  // An earlier run's outlines must not stay beside this run's mask.
  const outlined =
    outlets && (outlets.outlined || existsSync(folder.pathOf('catchments.geojson')))
      ? await vectorFrame(grid)
      : undefined;
  if (outlined) await add('catchments.geojson', writeCatchmentsGeoJson(outlined, polygons));
  for (const layer of [...DRAINAGE_LAYERS, ...HYDROLOGY_LAYERS].filter(
    (name) => name !== 'biomes' && layers.includes(name),
  )) {
    const values = await timed(() => drainage.read(layer));
    await add(`${layer}.tif`, await writeGeoTiff(grid, values[layer]));
  }
  const listed = layers.includes('rivers') || layers.includes('lakes');
  const parameters = { ...pick(RIVER_PARAMETERS, changes), ...(layers.includes('sites') ? {} : { sites: 0 }) };
  const bays = layers.includes('bays');
  const placed = bays || layers.includes('sites');
  const curved = layers.includes('map') || placed || (listed && waterways);
  const drawn = curved ? await timed(() => mapRivers(drainage, { waterways, parameters, bays })) : undefined;
  if (natural) {
    const habitats = await timed(() => drainage.habitats());
    if (layers.includes('biomes'))
      await add('biomes.tif', await writeGeoTiff(grid, await timed(async () => classify(biomes, habitats))));
    if (drawn && layers.includes('map')) {
      const { sea, seaLevelM } = drainage.parameters;
      const pixels = shadeMap(
        grid,
        {
          height: map.heights,
          rivers: riverCover(grid, drawn.strokes),
          nature: { habitats, lookup: lookupOf(biomes) },
        },
        sea ? seaLevelM : undefined,
      );
      await add('map.png', await writePicturePng(grid.width, grid.height, pixels));
    }
  }
  let vectors: Pick<Outcome, 'counts' | 'warnings'> = { warnings: [] };
  if (listed || placed) {
    const { rivers, lakes } = (waterways && drawn) ?? (await timed(() => drainage.features()));
    const frame = await vectorFrame(grid);
    if (layers.includes('rivers')) await add('rivers.geojson', writeRiversGeoJson(frame, rivers));
    if (layers.includes('lakes')) await add('lakes.geojson', writeLakesGeoJson(frame, lakes));
    if (drawn && layers.includes('sites')) await add('sites.geojson', writeSitesGeoJson(frame, drawn.sites));
    if (drawn && bays) await add('bays.geojson', writeBaysGeoJson(frame, drawn.bays));
    const closedLakes = lakes.filter(({ closed }) => closed).length;
    vectors = { counts: { reaches: rivers.length, lakes: lakes.length, closedLakes }, warnings: frame.warnings };
  }
  drainage.destroy();
  const { adapter, peakGpuBytes } = backend;
  return {
    names,
    computeSeconds,
    adapter,
    peakGpuBytes,
    parameters: drainage.parameters,
    catchment: catchments[0],
    catchments: outlets && catchments,
    ...vectors,
    warnings: [...new Set([...vectors.warnings, ...(outlined?.warnings ?? [])])],
    biomes: layers.includes('biomes') ? classesOf(biomes).map(({ name }) => name) : undefined,
  };
}
