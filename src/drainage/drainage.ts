import { type BiomeTable, checkBiomeTable, classify, STANDARD_BIOMES } from '../climate/biomes.ts';
import { habitatUniforms, seepageUniforms } from '../climate/coefficients.ts';
import { findHabitats, HABITATS } from '../climate/habitat.ts';
import { CLIMATE_PARAMETERS, type ClimateParameters } from '../climate/parameters.ts';
import { rainOn } from '../climate/rain.ts';
import { seepage } from '../climate/seepage.ts';
import type { Backend } from '../compute/backend.ts';
import { type Checks, optimistically } from '../compute/checks.ts';
import { type Field, FLOATS } from '../compute/field.ts';
import { call, type Kernel } from '../compute/pass.ts';
import { type JobOptions, Scheduler, type SchedulerOptions } from '../compute/scheduler.ts';
import { Scope } from '../compute/scope.ts';
import { discard } from '../core/discard.ts';
import { InputError } from '../core/errors.ts';
import { type CellPoint, cellAreaM2, type Grid } from '../core/grid.ts';
import { checkedStatistics, type Heightmap, slicedStatistics } from '../core/heightmap.ts';
import { rowAreasOf } from '../core/row-areas.ts';
import { BOUNDARY_PARAMETERS, scaleOf } from '../domain/map-parameters.ts';
import { RAINFALL } from '../domain/paint.ts';
import { defaults, type MapScale, withChanges } from '../domain/parameters.ts';
import { accumulate } from './accumulate.ts';
import { type Catchment, findCatchment } from './catchment.ts';
import { type BrimfulLakes, readLakeBeds, writeLakeBeds } from './closed-lake-snapshot.ts';
import { settleClosedLakes } from './closed-lakes.ts';
import { type ConditionedNetwork, routeConditioned, writeSurface } from './condition.ts';
import { DISCHARGE_COUNTERS, discharge } from './discharge.ts';
import { hand, wetness } from './hydrology.ts';
import { labelBasins } from './label-basins.ts';
import { findLakes, type Lake } from './lakes.ts';
import { Network, type RainAndEvaporation, routeUniforms } from './network.ts';
import { Outliner, type Polygon } from './outline.ts';
import { DRAINAGE_PARAMETERS, type DrainageParameters, metresPerSecond, riverDischarge } from './parameters.ts';
import { type Areas, readSnapshot } from './read-snapshot.ts';
import { type Reach, traceRivers } from './rivers.ts';
import { route } from './route.ts';
import { directionOf, SMALLEST_FLOAT, VOID_HEIGHT } from './routes.ts';
import { runoff } from './runoff.ts';
import { DEFAULT_SNAP_CELLS } from './snap.ts';
import type { DrainageSnapshot } from './snapshot.ts';

export const DRAIN_PARAMETERS = { ...BOUNDARY_PARAMETERS, ...DRAINAGE_PARAMETERS, ...CLIMATE_PARAMETERS } as const;
/** To compile before the work is timed. */
export const DRAINAGE_PASSES: readonly Kernel[] = [route, runoff, discharge, accumulate, labelBasins];
export const BIOME_PASSES: readonly Kernel[] = [seepage, findHabitats];
/** Heights are only compared, so they may be in any unit. This keeps their differences finite. */
const MAX_DRAINED_HEIGHT = 1e30;

/** North row first. */
export interface DrainageLayers {
  /** Metres, with every depression filled level; NaN in voids. */
  filled: Float32Array;
  /** ESRI codes: east 1, south-east 2, and so on to 128; 0 at an outlet. */
  direction: Uint8Array;
  /** The cells that drain through each cell, itself included. */
  accumulation: Uint32Array;
  /** In m³/s; NaN in voids. */
  discharge: Float32Array;
  /** 1 + the index of the outlet that land drains to; 0 in the sea and in voids. */
  basins: Uint32Array;
  /** 0 void, 1 sea, 2 lake, 3 river, 4 wetland, and from 5 the table's biomes in order. */
  biomes: Uint8Array;
  /** Metres above the first river, sea or outlet on the way down; NaN in the sea and in voids. */
  hand: Float32Array;
  /** The topographic wetness index; NaN in the sea and in voids. */
  wetness: Float32Array;
}
export const HYDROLOGY_LAYERS = ['hand', 'wetness'] as const;
export type HydrologyLayer = (typeof HYDROLOGY_LAYERS)[number];
export const DRAINAGE_LAYERS = ['filled', 'direction', 'accumulation', 'discharge', 'basins', 'biomes'] as const;

export interface MappedCatchment extends Catchment {
  readonly inside: Uint8Array;
  /** In cells, along their edges. Parts that meet only at corners are separate polygons. */
  readonly outline: readonly Polygon[];
}

export interface DrainOptions extends SchedulerOptions, JobOptions {
  /** Changes to the defaults. */
  readonly parameters?: Partial<ClimateParameters>;
  /** In place of the standard biomes. */
  readonly biomes?: BiomeTable;
}

/** All that drainage follows, apart from the ground. */
export interface DrainageInputs {
  readonly parameters: Readonly<ClimateParameters>;
  readonly scale: MapScale;
  readonly biomes: BiomeTable;
  readonly weather: RainAndEvaporation;
  readonly hasVoids: boolean;
  /** The texels of the weather's rainfall. */
  readonly rainfall: Float32Array;
  /** What the winds bring to each texel of the paint, as a multiple of the mean. The weather holds it already. */
  readonly winds?: Float32Array;
  /** The cells of each void that was given heights for water to cross. */
  readonly crossedVoids?: readonly Int32Array[];
}

/** Turns the voids into NaN, in place. */
function withNaNs(values: Float32Array): Float32Array {
  for (let i = values.indexOf(VOID_HEIGHT); i >= 0 && i < values.length; i++)
    if (values[i] === VOID_HEIGHT) values[i] = NaN;
  return values;
}

/** Where the water of one map goes. It stays on the backend until it is destroyed. */
export class Drainage {
  /** The layer `accumulation`, once it has been read, for as long as the scope keeps it. */
  private counts?: Field<'r32uint'>;

  private constructor(
    readonly grid: Grid,
    /** @internal */
    readonly setting: DrainageInputs,
    /** @internal Its `filled` is the top of the lakes as they stand. */
    readonly network: Network,
    /** @internal */
    readonly discharge: Field<'r32float'>,
    /** The filled surface, where closed lakes have taken its place in the network. */
    private readonly brimful?: BrimfulLakes,
  ) {}

  /** @internal Balances the lakes of a routed network, which it then owns. */
  static async of(network: Network, setting: DrainageInputs): Promise<Drainage> {
    const { weather } = setting;
    const { scope, scheduler } = network;
    const { discharge, counterSet, sums } = await optimistically(
      async (checks) => {
        const counterSet = scope.own(scheduler.backend.createCounterSet(DISCHARGE_COUNTERS));
        const discharge = await network.discharge(weather, checks, counterSet);
        return { discharge, counterSet, sums: counterSet.deferSums() };
      },
      (first) => scope.free(first.discharge, first.counterSet),
    );
    const { closedLakes } = await sums();
    scope.free(counterSet);
    if (closedLakes.units === 0n) return new Drainage(network.grid, setting, network, discharge);

    const { snapshot, brimful } = await readLakeBeds(network, discharge, weather, setting.parameters);
    await settleClosedLakes(snapshot, weather.evaporation);
    await writeLakeBeds(network, snapshot, brimful.cells);
    const { rain, routes, surface, level } = snapshot;
    discard([rain, routes, surface, level, snapshot.discharge].map(({ buffer }) => buffer));
    return new Drainage(network.grid, setting, network, await network.discharge(weather), brimful);
  }

  get parameters(): Readonly<ClimateParameters> {
    return this.setting.parameters;
  }

  async read<L extends keyof DrainageLayers>(...layers: L[]): Promise<Pick<DrainageLayers, L>> {
    const result: Partial<DrainageLayers> = {};
    for (const name of layers) Object.assign(result, { [name]: this.withVoids(await this.layer(name)) });
    return result as DrainageLayers;
  }

  /** The rivers and lakes, with places in cells. */
  async features(): Promise<{ rivers: Reach[]; lakes: Lake[] }> {
    const snapshot = await this.snapshot([], true);
    const found = findLakes(snapshot);
    return { rivers: traceRivers(snapshot, found), lakes: found.lakes };
  }

  /** The land that drains through a place, or through the stream within `snapCells` of it. `inside` is 1 on that land. */
  async catchment(place: CellPoint, snapCells = DEFAULT_SNAP_CELLS): Promise<MappedCatchment> {
    const { catchment, basins, label } = await findCatchment(this, place, snapCells);
    const labels = await this.take(basins);
    const inside = new Uint8Array(labels.length);
    const cells = new Int32Array(labels.buffer);
    let count = 0;
    for (let cell = 0; cell < labels.length; cell++) {
      if (labels[cell] !== label) continue;
      inside[cell] = 1;
      cells[count++] = cell;
    }
    const outline = new Outliner(this.grid).outline(cells.subarray(0, count));
    return { ...catchment, inside: this.withVoids(inside), outline };
  }

  /** @internal The land that drains through each cell, in m², with each row's true area. */
  async catchmentAreas(): Promise<Float32Array> {
    return this.takeMeasure(await this.areas());
  }

  /** @internal What the streams add to the soil's water. It belongs to the network's scope. */
  async seepage(): Promise<Field<'r32float'>> {
    const { network, discharge, setting } = this;
    const fields = { ...network.fields, discharge, seep: await network.scope.field(FLOATS) };
    const scale = this.grid.surroundings?.worldScale ?? setting.scale;
    await network.run(call(seepage, { fields, p: seepageUniforms(scale, setting.parameters) }));
    return fields.seep;
  }

  /** @internal */
  async habitats(): Promise<Uint32Array> {
    const { network, discharge, setting, grid } = this;
    const { scale, parameters, weather } = setting;
    const fields = {
      ...network.fields,
      discharge,
      rainfall: weather.rainfall,
      seep: await this.seepage(),
      habitats: await network.scope.field(HABITATS),
    };
    await network.run(call(findHabitats, { fields, p: habitatUniforms(grid, scale, parameters) }));
    network.scope.free(fields.seep);
    return this.withVoids(await this.take(fields.habitats));
  }

  /** @internal The ways down from `starts` are sampled as rivers are. Upstream areas take another sweep. */
  snapshot(starts: readonly number[] = [], withAreas = false): Promise<DrainageSnapshot> {
    const areas = withAreas ? (checks?: Checks) => this.areasToSample(checks) : undefined;
    return readSnapshot(this.network, this.discharge, this.parameters, { starts, areas });
  }

  /** @internal The ground that was routed, with NaN in voids. */
  async heights(): Promise<Float32Array> {
    return withNaNs(await this.network.scheduler.backend.read(this.network.fields.surface));
  }

  destroy(): void {
    this.network.scope.destroy();
  }

  private async layer(name: keyof DrainageLayers): Promise<DrainageLayers[typeof name]> {
    const { network } = this;
    const { backend } = network.scheduler;
    const filled = async (): Promise<Float32Array> => {
      const heights = await backend.read(network.fields.filled);
      const { cells = [], level = [] } = this.brimful ?? {};
      for (let i = 0; i < cells.length; i++) heights[cells[i]] = level[i];
      return heights;
    };
    switch (name) {
      case 'filled':
        return withNaNs(await filled());
      case 'direction': {
        const routes = await backend.read(network.fields.routes);
        const codes = new Uint8Array(routes.length);
        for (let cell = 0; cell < codes.length; cell++) codes[cell] = (1 << (directionOf(routes[cell]) + 1)) >> 1;
        return codes;
      }
      case 'accumulation':
        if (!this.counts || this.counts.destroyed) this.counts = await network.accumulate();
        return backend.read(this.counts);
      case 'discharge': {
        const [heights, flows] = [this.setting.hasVoids && (await filled()), await backend.read(this.discharge)];
        for (let cell = 0; cell < flows.length; cell++)
          flows[cell] = heights && heights[cell] === VOID_HEIGHT ? NaN : Math.max(flows[cell], 0);
        return flows;
      }
      case 'basins':
        return this.take(await network.label());
      case 'biomes':
        return classify(this.setting.biomes, await this.habitats());
      case 'hand': {
        const fields = { ...network.fields, discharge: this.discharge, hand: await network.scope.field(FLOATS) };
        const riverFlow = Math.max(riverDischarge(this.parameters), SMALLEST_FLOAT);
        await network.run(call(hand, { fields, p: { ...network.p, riverFlow } }));
        return this.takeMeasure(fields.hand);
      }
      case 'wetness': {
        const fields = { ...network.fields, areas: await this.areas(), wetness: await network.scope.field(FLOATS) };
        await network.run(call(wetness, { fields, p: network.p }));
        network.scope.free(fields.areas);
        return this.takeMeasure(fields.wetness);
      }
      default:
        throw new InputError(
          `There is no layer "${name}". Choose from: ${[...DRAINAGE_LAYERS, ...HYDROLOGY_LAYERS].join(', ')}.`,
        );
    }
  }

  /** Blanks the voids that water crosses, in place. */
  private withVoids<T extends Float32Array | Uint32Array | Uint8Array>(values: T): T {
    // An integer array takes NaN as 0.
    for (const cells of this.setting.crossedVoids ?? []) for (const cell of cells) values[cell] = NaN;
    return values;
  }

  /** @internal The land that drains through each cell, in m². It belongs to the network's scope. */
  async areas(checks?: Checks): Promise<Field<'r32float'>> {
    const { scope, scheduler } = this.network;
    const rainfall = await scope.field(RAINFALL);
    await scheduler.backend.write(rainfall, new Float32Array(rainfall.width * rainfall.height).fill(1));
    const areas = await this.network.discharge(
      { rain: 1, evaporation: 0, rainfall, inflow: ({ areaM2 }) => areaM2 },
      checks,
    );
    scope.free(rainfall);
    return areas;
  }

  /** Where all cells have one area, counting them is exact, and quicker or done already. */
  private async areasToSample(checks?: Checks): Promise<Areas> {
    const { network, grid, counts } = this;
    const counted = !rowAreasOf(grid) && !grid.surroundings?.inflows.length;
    const unitM2 = counted ? cellAreaM2(grid) : 1;
    if (counted && counts && !counts.destroyed) return { field: counts, unitM2, release: () => undefined };
    const field = await (counted ? network.accumulate(checks) : this.areas(checks));
    return { field, unitM2, release: () => network.scope.free(field) };
  }

  private async takeMeasure(field: Field<'r32float'>): Promise<Float32Array> {
    const values = await this.network.scheduler.backend.read(field);
    this.network.scope.free(field);
    return withNaNs(values);
  }

  private async take(field: Field<'r32uint'>): Promise<Uint32Array> {
    const values = await this.network.scheduler.backend.read(field);
    this.network.scope.free(field);
    return values;
  }
}

export function yearlyWeather(parameters: DrainageParameters, rainfall: Field<'r32float'>): RainAndEvaporation {
  return {
    rain: metresPerSecond(parameters.rainMmPerYear),
    evaporation: metresPerSecond(parameters.lakeEvaporationMmPerYear),
    landEvaporation: metresPerSecond(parameters.landEvaporationMmPerYear),
    rainfall,
  };
}

/** Fills, routes and sums the rain of a heightmap, on its heights exactly as they are given. */
export async function drain(backend: Backend, map: Heightmap, options: DrainOptions = {}): Promise<Drainage> {
  const { grid, heights } = map;
  const statistics = checkedStatistics(map, MAX_DRAINED_HEIGHT, await slicedStatistics(heights));
  const initial = defaults(DRAIN_PARAMETERS, scaleOf(grid, statistics));
  const parameters = withChanges(DRAIN_PARAMETERS, initial, options.parameters ?? {});
  const scale = scaleOf(grid, statistics, parameters);
  const biomes = options.biomes ? checkBiomeTable(options.biomes) : STANDARD_BIOMES;
  const scope = new Scope(backend, grid);
  try {
    const surface = await scope.field(FLOATS);
    const asGiven = statistics.voids === 0 && parameters.breachDepthM === 0;
    if (asGiven) await writeSurface(backend, surface, heights);
    options.onProgress?.(0.1);
    const scheduler = new Scheduler(backend, options);
    const { network, crossedVoids }: ConditionedNetwork = asGiven
      ? { network: await Network.route(scheduler, scope, grid, surface, routeUniforms(parameters), options) }
      : await routeConditioned(scheduler, scope, { grid, heights: heights.slice() }, surface, parameters, options);
    options.onProgress?.(0.8);
    const rainfall = await scope.field(RAINFALL);
    const rain = parameters.climate
      ? await rainOn(scheduler, grid, surface, parameters)
      : new Float32Array(rainfall.width * rainfall.height).fill(1);
    await backend.write(rainfall, rain);
    const drainage = await Drainage.of(network, {
      parameters,
      scale,
      biomes,
      weather: yearlyWeather(parameters, rainfall),
      rainfall: rain,
      hasVoids: statistics.voids > 0,
      crossedVoids,
    });
    options.onProgress?.(1);
    return drainage;
  } catch (error) {
    scope.destroy();
    throw error;
  }
}
