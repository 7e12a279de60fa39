import { CpuBackend } from '../compute/cpu/backend.ts';
import { type FieldData, FLOATS } from '../compute/field.ts';
import { call } from '../compute/pass.ts';
import { Scheduler } from '../compute/scheduler.ts';
import { Scope } from '../compute/scope.ts';
import type { Grid } from '../core/grid.ts';
import { cellAreaM2 } from '../core/grid.ts';
import { hash, randomStream } from '../core/hash.ts';
import { heightStatistics } from '../core/heightmap.ts';
import { extendedOverVoids } from '../core/inner-voids.ts';
import { clamp } from '../core/math.ts';
import { fractal, noise } from '../core/noise.ts';
import { scaleOf } from '../domain/map-parameters.ts';
import { PAINT_LANES, paintSize, RAINFALL, RAINFALL_STEPS, yearlyRainOf } from '../domain/paint.ts';
import { defaults, type MapScale } from '../domain/parameters.ts';
import { writeSurface } from '../drainage/condition.ts';
import { yearlyWeather } from '../drainage/drainage.ts';
import { STARTS_A_ROW } from '../drainage/mark-water.ts';
import { Network, routeUniforms } from '../drainage/network.ts';
import { readLayers } from '../engine/layers.ts';
import { writeLayers } from '../engine/load-cells.ts';
import { TERRAIN_PARAMETERS, type TerrainParameters } from '../engine/parameters.ts';
import { newClock } from '../engine/processes.ts';
import { axesOf } from '../generation/refine/place.ts';
import { RISES } from '../landforms/brushes/remap.ts';
import { TILE, tilesOn } from '../landforms/rivers/tiles.ts';
import { STROKES_A_ROW } from '../landforms/rivers/valley.ts';
import { createFields, type ProcessFields } from '../processes/fields.ts';
import { simpleUniforms } from '../processes/simple/process.ts';
import { send } from '../processes/simple/send.ts';
import { adjustSoil } from '../processes/storm/adjust-soil.ts';
import { separateStages } from '../processes/storm/advance.ts';
import { flowUniforms, stageUniforms } from '../processes/storm/coefficients.ts';
import { flow } from '../processes/storm/flow.ts';
import { STORM } from '../processes/storm/process.ts';
import { STAGE_COUNTERS } from '../processes/storm/stage.ts';
import { stepperOn } from './bare-step.ts';
import { type Excerpt, placeExcerpt } from './excerpt.ts';

/** A map in the middle of a storm, with its drainage, for passes to be compared on. */
export interface Scene {
  readonly name: string;
  readonly grid: Grid;
  readonly scale: MapScale;
  readonly parameters: TerrainParameters;
  /** Field contents, by the names that passes bind them to. */
  readonly data: Readonly<Record<string, FieldData>>;
  /** The names in `data` that owe nothing to the map. */
  readonly madeUp: readonly string[];
}

/** Hills with a plateau, one-cell pits, a cliff, a lake bed and voids, one of them in a corner. */
export function awkwardHeights({ width, height, cellSizeM }: Grid, seed: number): Float32Array {
  return Float32Array.from({ length: width * height }, (_, index) => {
    const x = index % width;
    const y = Math.floor(index / width);
    const chance = hash(x, y, seed) % 97;
    if (chance === 0 || index === 0 || Math.hypot(x - 0.7 * width, y - 0.3 * height) < 0.08 * width) return NaN;
    const hills = Math.min(4 * fractal(x / 11, y / 11, 4, 0.5, seed) + 0.04 * x, 2.5);
    return cellSizeM[0] * (hills + (y > 0.8 * height ? 5 : 0) - (chance === 1 ? 2 : 0));
  });
}

/** Uneven in every lane. */
function awkwardPaint(grid: Grid): Float32Array {
  const { width, height } = paintSize(grid);
  return new Float32Array(4 * width * height).map((_, word) => {
    const share = 0.5 + 0.5 * noise(((word >> 2) % width) / 7, (word >> 2) / width / 7, word % 4);
    return word % 4 >= PAINT_LANES.rainfall ? Math.round(2 * share * RAINFALL_STEPS) / RAINFALL_STEPS : 3 * share - 1;
  });
}

/** From none to four strokes a tile, some of no length, in tiles from all over the map. */
function awkwardStrokes({ width, height, cellSizeM: [cellM] }: Grid): Record<'tiles' | 'strokes', Float32Array> {
  const random = randomStream(width, 1);
  const size = tilesOn({ width, height });
  const tiles = Array.from({ length: size.width * size.height }, (_, slot) => [
    TILE * ((7 * slot) % 5),
    TILE * (slot % 3),
    (3 * slot) % (STROKES_A_ROW - 4),
    (slot + 3) % 5,
  ]);
  const strokes = Array.from({ length: STROKES_A_ROW }, (_, index) => {
    const [x, y, far, low] = [0, 1, 2, 3].map(() => TILE * cellM * random());
    const ends = index % 7 === 0 ? [x, y, x, y] : [x, y, far, low];
    const beds = [0, 1].map(() => cellM * (4 * random() - 2));
    return [
      ...ends,
      ...beds,
      2 * cellM * random(),
      0.05 + random(),
      3 * cellM * random(),
      cellM * (4 + 12 * random()),
      0,
      0,
    ];
  });
  return { tiles: Float32Array.from(tiles.flat()), strokes: Float32Array.from(strokes.flat()) };
}

async function createScene(name: string, grid: Grid, changes: Partial<TerrainParameters>): Promise<Scene> {
  const backend = new CpuBackend();
  const scheduler = new Scheduler(backend);
  const scope = new Scope(backend, grid);
  const heights = awkwardHeights(grid, grid.width).map((height) =>
    changes.edges === 'wrapped' ? Math.round(height) || 0 : height,
  );
  const scale = scaleOf(grid, heightStatistics(heights));
  const parameters = { ...defaults(TERRAIN_PARAMETERS, scale), ...changes };
  const depths = heights.map((height) => (height < 0 ? -height : 0.02 * grid.cellSizeM[0]));
  const fields = await createFields(scope);
  await backend.write(fields.paint, awkwardPaint(grid));
  await writeLayers(scheduler, fields.cells, heights, depths);
  await scheduler.run(call(adjustSoil, { fields, p: { addedSoil: 300 * grid.cellSizeM[0] } }));
  const map = { backend, grid, scale, fields, layers: {}, clock: newClock() };
  const step = stepperOn(map, scope, STORM, { scheduler, parameters, painted: false, masked: false });
  for (let done = 0; done < 12; done++) await step();
  // Stopping a step short of the stages that empty cells leaves each of them something to do.
  await scheduler.run(call(flow, { fields, p: flowUniforms(grid, parameters, 12, undefined, 1, 1) }));
  const p = stageUniforms(grid, parameters, { rain: 0, evaporation: 0, painted: 0, masked: 0, seed: 12 });
  const counterSet = backend.createCounterSet(STAGE_COUNTERS);
  for (const stage of separateStages.slice(0, 3)) await scheduler.run(call(stage, { fields, p, counterSet }));

  // The drainage is of the ground before the storm, whose flats are still level.
  const scene = await withPassInputs(scheduler, fields, { name, grid, scale, parameters }, heights, depths);
  const mask = heights.map((_, i) => clamp(0.3 + 2 * noise((i % grid.width) / 6, i / grid.width / 6, 2), 0, 1));
  return { ...scene, data: { ...scene.data, mask } };
}

/** Adds to a map's fields the drainage of `heights`, and every other input that a pass asks for. */
async function withPassInputs(
  scheduler: Scheduler,
  own: ProcessFields,
  setting: Omit<Scene, 'data' | 'madeUp'>,
  heights: Float32Array,
  depths: Float32Array,
): Promise<Scene> {
  const { backend } = scheduler;
  const { grid, scale, parameters } = setting;
  const scope = new Scope(backend, grid);
  const surface = await scope.field(FLOATS);
  await writeSurface(backend, surface, heights);
  const network = await Network.route(scheduler, scope, grid, surface, routeUniforms(parameters));
  const rainfall = await scope.field(RAINFALL);
  await backend.write(rainfall, yearlyRainOf(await backend.read(own.paint), grid));
  const weather = yearlyWeather(parameters, rainfall);
  const fields = {
    ...own,
    ...network.fields,
    rainfall,
    runoff: await network.runoff({ ...weather, evaporation: 8 * weather.rain }),
    discharge: await network.discharge(weather),
    basins: await network.label(),
    accumulation: await network.accumulate(),
  };
  const data: Record<string, FieldData> = {};
  for (const [key, field] of Object.entries(fields)) data[key] = await backend.read(field);
  await scheduler.run(call(send, { fields, p: simpleUniforms(parameters) }));
  const most = (data.discharge as Float32Array).reduce((a, b) => Math.max(a, b));
  Object.assign(data, {
    sent: await backend.read(fields.axisFlow),
    heights: depths,
    areas: Float32Array.from(data.accumulation, (cells) => cells * cellAreaM2(grid)),
    shares: heights.map((height) => height / (scale.reliefM || 1) || 0),
    rainShares: Float32Array.from(data.discharge, (flow) => (0.3 * flow) / (most || 1)),
    solid: extendedOverVoids(grid, heights),
    axes: axesOf(grid, parameters.edges === 'wrapped'),
  });
  const uneven = (amplitude: number): Float32Array => heights.map((_, i) => amplitude * noise(i * 0.37, i * 0.011, 5));
  const planned = (lanes: number, middle: number, amplitude: number): Float32Array =>
    new Float32Array(lanes * Math.ceil(grid.width / 2) * Math.ceil(grid.height / 2)).map(
      (_, i) => middle + amplitude * noise(0.23 * Math.floor(i / lanes), 0.4, i % lanes),
    );
  const madeUp = {
    heads: depths.map((depth) => depth || 0),
    hardness: uneven(2),
    change: uneven(3),
    // Cuts whose sum needs the second word of a load.
    hugeChange: uneven(9000),
    gains: Uint32Array.from(uneven(300_000), Math.round),
    debris: Uint32Array.from(uneven(300_000), Math.abs),
    rises: new Float32Array(RISES.coarse?.(grid).width ?? 0).map((_, i) => 9e5 * noise(i / 90, 0.3, 1)),
    seep: uneven(900).map(Math.abs),
    indices: new Uint32Array(heights.length).map((_, i) => heights.length - 1 - i),
    starts: new Uint32Array(STARTS_A_ROW).map((_, i) => hash(i, 0, 4) % heights.length),
    source: new Float32Array(4 * heights.length).map((_, i) => i),
    steepness: uneven(0.5).map((value) => 0.6 + value),
    coarser: planned(1, 0.2, 0.6),
    rock: planned(4, 0.7, 0.6),
    shore: planned(4, 0.02, 0.06).map((value, word) => (word % 4 ? Math.abs(value) : value)),
    bands: planned(4, 0.5, 1).map((share) => Math.max(share, 0) * 2 * grid.cellSizeM[0]),
    ...awkwardStrokes(grid),
  };
  return { ...setting, data: { ...data, ...madeUp }, madeUp: Object.keys(madeUp) };
}

/** A real map's own cells, flows, paint and mask, with the drainage of its ground. */
export async function sceneOfMap(excerpt: Excerpt): Promise<Scene> {
  const { grid, scale, parameters } = excerpt;
  const backend = new CpuBackend();
  const { fields } = await placeExcerpt(backend, new Scope(backend, grid), excerpt);
  const { height, water } = await readLayers(backend, fields.cells, ['height', 'water']);
  const depths = water.map((depth) => depth || 0);
  return withPassInputs(new Scheduler(backend), fields, { name: 'map', grid, scale, parameters }, height, depths);
}

/** Odd, non-square grids with each kind of edge, a sea, unequal cell sides, cells that narrow, and the smallest size. */
export async function createScenes(): Promise<Scene[]> {
  return [
    await createScene('open', { width: 83, height: 53, cellSizeM: [30, 30] }, { rainMmPerHour: 2000 }),
    await createScene('closed', { width: 37, height: 71, cellSizeM: [2, 3.5] }, { edges: 'closed' }),
    await createScene('sea', { width: 67, height: 35, cellSizeM: [90, 45] }, { sea: true, seaLevelM: 20 }),
    await createScene(
      'planet',
      {
        width: 41,
        height: 19,
        cellSizeM: [12, 12],
        georeference: { origin: [-180, 83], step: [8.78, 8.78], frame: 'degrees' },
      },
      { edges: 'wrapped' },
    ),
    await createScene('smallest', { width: 8, height: 8, cellSizeM: [10, 10] }, { edges: 'closed' }),
  ];
}
