/**
 * The stages that make a world's ground. Rivers, ice and sediment need the whole drainage, so they act on the coarse
 * levels, which every size shares. Beyond those, the ground is only refined.
 */
import { type Field, FLOATS } from '../../compute/field.ts';
import { call } from '../../compute/pass.ts';
import { readSamples, sample } from '../../compute/sample.ts';
import { type Scope, scoped } from '../../compute/scope.ts';
import { type Grid, meanCellSizeM, wholeRect } from '../../core/grid.ts';
import { type Heightmap, heightStatistics } from '../../core/heightmap.ts';
import { COARSER } from '../../domain/lookup.ts';
import { Network, routeUniforms } from '../../drainage/network.ts';
import { VOID_HEIGHT } from '../../drainage/routes.ts';
import { JITTER } from '../../processes/ages/carving.ts';
import { glaciate } from '../../processes/glacier/glaciate.ts';
import { LANES } from '../refine/level.ts';
import { createGeometry, refine } from '../refine/refine.ts';
import { aprons } from './aprons.ts';
import { bedded } from './beds.ts';
import { Carver } from './carver.ts';
import { characterOf, dissectingSlopes, gradingSlopes, matureSlopes, reliefOf, snowLineOf } from './character.ts';
import { hollowCirques } from './cirques.ts';
import { ravines, thalwegs } from './ravines.ts';
import { subside } from './subside.ts';
import { floodPlains, valleyFloors } from './valley-floors.ts';
import { erupt } from './volcano.ts';
import { warp } from './warp.ts';
import { type RavineSizes, weatheringOf } from './weathering.ts';
import type { WorldJob } from './world-job.ts';

/** The young rounds after which the gain and the rain are set. */
const CALIBRATIONS = [6, 14, 24];
const [YOUNG_ROUNDS, MATURE_ROUNDS, GRADING_ROUNDS] = [36, 14, [12, 7]] as const;
const DISSECTING_ROUNDS = [8, 5];
/** In the second, the first's ravines take their neighbours' water. */
const RAVINE_ROUNDS = 2;
/** How far valleys are bent, in cells of the first level. */
const BEND = 2.5;
/** Where new valleys start, as a share of the rise over a cell. */
const BUMPS = 0.55;
/** With no sea, the plan still has some at each river's mouth. It is all but levelled. */
const MOUTH_DEPTH = 0.05;
/** A fan's thickness, on cells that are at least this wide. On finer ones the search would not reach its toe. */
const [FAN_M, FAN_CELL_M] = [18, 50];
/** Half of a floor's width, as a share of the root of its catchment. */
const FLOOR_WIDTH = 0.03;

type Floats = Field<'r32float'>;

/** A world's ground while it is made. Heights are in metres above the sea, or above the lowest valley. */
export class Landscape {
  private readonly carver: Carver;
  private grid!: Grid;
  private surface!: Floats;
  /** The catchments of this surface, once they are known. */
  private flow?: Floats;
  private hasSea = true;
  private drowned = false;

  constructor(
    private readonly job: WorldJob,
    /** Told of work, in rounds of the first level. */
    private readonly onWork: (rounds: number) => void,
  ) {
    this.carver = new Carver(job);
  }

  /** Young rivers find their courses. Then the rock is bent, and hillslopes clear the ground between the valleys. */
  async raiseRanges(grid: Grid): Promise<void> {
    const { job, carver } = this;
    const { plateGrid, start } = job.plan;
    this.grid = grid;
    const first = await job.scope.filled(COARSER, plateGrid.width, start);
    this.surface = await carver.seat(grid, first, { bumps: BUMPS, bend: 0, variety: 0 });
    const young = carver.youngSlopes(grid);
    for (let round = 1; round <= YOUNG_ROUNDS; round++) {
      await carver.carve(young);
      if (CALIBRATIONS.includes(round)) await carver.calibrate();
      this.onWork(1);
    }
    // A dry plateau keeps its steep walls.
    if (job.preset.tableland) return;
    carver.scale(await this.scaleTo(this.hillsM, job.recipe.parameters.mountainHeightM));
    this.surface = await carver.seat(grid, this.surface, {
      bumps: 0,
      bend: BEND * job.preset.bends,
      variety: job.preset.variety,
    });
    const mature = matureSlopes(job, grid, young);
    for (let left = MATURE_ROUNDS; left > 0; left--) {
      // The last rounds sharpen the ridges again.
      await carver.carve(left > 3 ? mature : { ...mature, creep: young.creep });
      this.onWork(1);
    }
    carver.scale(await this.scaleTo(this.hillsM, 1));
    if (!job.preset.cone) return;
    await erupt(job, this.grid, this.surface, 1.2 * reliefOf(job), 0);
    carver.openEdges();
  }

  /** Takes the ground to the second or third level, fits it to the plan's shore, and grades its rivers from the sea up. */
  async gradeRivers(grid: Grid, index: number, bends: boolean): Promise<void> {
    const { job, carver } = this;
    const hillslopes = gradingSlopes(job, grid, carver.youngSlopes(grid));
    const cuts = hillslopes.cutting > 0;
    if (!cuts) await this.refine(grid);
    this.grid = grid;
    this.replace(
      await carver.seat(grid, this.surface, { bumps: cuts ? BUMPS : 0, bend: 0, variety: job.preset.variety }),
    );
    const dissecting = dissectingSlopes(job, grid, hillslopes);
    if (!cuts && dissecting.cutting > 0)
      for (let round = 0; round < DISSECTING_ROUNDS[index - 1]; round++) await carver.carve(dissecting);
    if (bends) await this.bend();
    for (let round = 0; round < (cuts ? GRADING_ROUNDS[index - 1] : 1); round++) await carver.carve(hillslopes);
  }

  /** Ends the carving, with the ground at its full height. */
  async build(): Promise<void> {
    const { job } = this;
    this.carver.release();
    this.hasSea = job.plan.landShare < 1;
    const toMetres = job.preset.tableland ? job.recipe.parameters.mountainHeightM : 1;
    await this.scaleTo(reliefOf(job), toMetres * (this.hasSea ? 1 : MOUTH_DEPTH));
  }

  async glaciate(times: number): Promise<void> {
    const { job } = this;
    if (job.recipe.parameters.glacierPercent === 0) return;
    const lowestM = -(this.hasSea ? 0.3 : 0.05) * reliefOf(job);
    for (let done = 0; done < times; done++) {
      const glaciation = { snowLineM: snowLineOf(job), share: 0.6, lowestM, seed: job.p.seed + 31 };
      await this.routed((network) => glaciate(network, glaciation));
    }
    await hollowCirques(job, this.grid, this.surface, times);
    this.replace(this.surface);
  }

  /** Takes valleys and crests off the lines of the grid. It leaves specks of pits, so rivers or ice must follow. */
  async bend(): Promise<void> {
    const { job, grid, surface } = this;
    const sizes = weatheringOf(job, grid)?.warp;
    if (!sizes) return;
    await scoped(job.scheduler.backend, grid, async (scope) => {
      const source = await scope.field(FLOATS);
      await job.run(call(sample, { fields: { samples: source, source: surface }, p: sizes }));
      await job.run(call(warp, { fields: { surface, source }, p: { ...sizes, wrap: 0 } }));
    });
    this.replace(surface);
  }

  /** Streams cut ravines in the slopes, and scree buries their feet. Rivers widen their floors, and steep streams build fans. */
  async weather(): Promise<void> {
    const { job, surface } = this;
    const sizes = weatheringOf(job, this.grid);
    if (sizes) {
      for (let round = 0; round < RAVINE_ROUNDS; round++) await this.cutRavines(sizes.ravines);
      const seaLevelM = this.hasSea ? 0 : VOID_HEIGHT;
      await job.run(call(aprons, { fields: { surface }, p: { ...sizes.aprons, seaLevelM } }));
    }
    await this.catchments(async (network, plains) => {
      const p = { ...network.p, fanM: this.fanM };
      await network.run(call(valleyFloors, { fields: { ...network.fields, plains }, p }));
    });
    if (sizes) await this.cutRavines(sizes.gorges);
    if (job.preset.cone) await erupt(job, this.grid, this.surface, 0, 0.1 * reliefOf(job));
  }

  private async cutRavines(sizes: RavineSizes): Promise<void> {
    await this.routed(async (network) => {
      const lines = await network.scope.field(LANES);
      const fields = { ...network.fields, lines, discharge: await this.rainAreas(network) };
      await network.run(call(thalwegs, { fields, p: { ...network.p, ...sizes } }));
      await network.run(call(ravines, { fields, p: network.p }));
    });
    this.replace(this.surface);
  }

  /** Sinks the land to the plan's share, so that valleys at the coast become bays. Finer levels keep that coast. */
  async drown(): Promise<void> {
    const before = this.surface;
    this.surface = await this.sunken(this.job.scope);
    this.job.scope.free(before);
    this.drowned = true;
    if (this.hasSea) await this.scaleTo(reliefOf(this.job), 1, true);
  }

  async refine(grid: Grid, onProgress?: (done: number) => void): Promise<void> {
    const { scheduler, scope, signal } = this.job;
    if (!this.flow) await this.catchments();
    const parent = { world: this.grid, window: wholeRect(this.grid), surface: this.surface, flow: this.flow as Floats };
    const character = characterOf(this.job, this.hasSea);
    const child = await refine(scheduler, scope, parent, { world: grid, window: wholeRect(grid) }, character, {
      signal,
      onProgress,
    });
    scope.free(parent.surface, parent.flow);
    [this.grid, this.surface, this.flow] = [grid, child.surface, child.flow];
  }

  /** The ground so far, with its coast drowned and its peak at the mountain height. */
  async heightmap(): Promise<Heightmap> {
    const { job, grid } = this;
    const { backend } = job.scheduler;
    const heights = await scoped(backend, grid, async (scope) =>
      backend.read(this.drowned ? this.surface : await this.sunken(scope)),
    );
    const { mountainHeightM } = job.recipe.parameters;
    const [reliefM, { beds }] = [reliefOf(job), job.preset];
    const peakM = Math.max(heightStatistics(heights).max, 1e-6);
    const least = job.plan.landShare < 1 ? -1.3 : -0.1;
    for (let index = 0; index < heights.length; index++) {
      const share = heights[index] > 0 ? heights[index] / peakM : Math.max(heights[index] / reliefM, least);
      heights[index] = mountainHeightM - reliefM + reliefM * (beds && share > 0 ? bedded(beds, share) : share);
    }
    return { grid, heights };
  }

  private get fanM(): number {
    const amount = this.job.recipe.parameters.sedimentPercent / 100;
    return FAN_M * amount * Math.min(meanCellSizeM(this.grid) / FAN_CELL_M, 1);
  }

  /** A volcano stands among low hills. */
  private get hillsM(): number {
    return reliefOf(this.job) * (this.job.preset.cone ? 0.35 : 1);
  }

  /** Its catchments are no longer known. */
  private replace(surface: Floats): void {
    if (this.flow) this.job.scope.free(this.flow);
    [this.surface, this.flow] = [surface, undefined];
  }

  /** Gives the factor. */
  private async scaleTo(peakM: number, seaScale: number, keepsFlow = false): Promise<number> {
    const { job, surface } = this;
    const { max } = heightStatistics(await job.scheduler.backend.read(surface));
    const landScale = max > 0 ? peakM / max : seaScale;
    const heights = await job.floats(surface);
    await job.run(
      call(subside, {
        fields: { ...job.plans, surface, heights },
        p: { ...job.p, landScale, seaScale, depthM: 0, sagM: 0 },
      }),
    );
    job.scope.free(surface);
    if (keepsFlow) this.surface = heights;
    else this.replace(heights);
    return landScale;
  }

  private async sunken(scope: Scope): Promise<Floats> {
    const { job, surface } = this;
    const { plateGrid, shore, landShare } = job.plan;
    const reliefM = reliefOf(job);
    const samples = await readSamples(job.scheduler, surface, plateGrid);
    const isLand = (index: number, depth: number): boolean => samples[index] > reliefM * depth * shore[4 * index + 2];
    const depthM = landShare < 1 ? reliefM * plateGrid.levelFor(landShare, isLand, 0, 1) : 0;
    const heights = scope.own(await job.scheduler.backend.createField(FLOATS, surface.width, surface.height));
    const p = { ...job.p, landScale: 1, seaScale: 1, depthM, sagM: reliefM * job.preset.sags };
    await job.run(call(subside, { fields: { ...job.plans, surface, heights }, p }));
    return heights;
  }

  private routed<T>(work: (network: Network) => Promise<T>): Promise<T> {
    const { job, grid } = this;
    const edges = job.p.wrap ? 'wrapped' : this.hasSea ? 'closed' : 'open';
    const routing = routeUniforms({ edges, sea: this.hasSea, seaLevelM: 0 }, JITTER, job.p.seed);
    return scoped(job.scheduler.backend, grid, async (scope) =>
      work(await Network.route(job.scheduler, scope, grid, this.surface, routing, { signal: job.signal })),
    );
  }

  /** Each cell's catchment in m², weighted by its rain. */
  private async rainAreas(network: Network): Promise<Floats> {
    return network.discharge({ rain: 1, evaporation: 0, rainfall: await this.carver.rainOn(network.scope, this.grid) });
  }

  /** Works out `flow`, and the flood plains that go with it. */
  private catchments(use?: (network: Network, plains: Field<'rgba32float'>) => Promise<void>): Promise<void> {
    const { job, grid } = this;
    const amount = job.recipe.parameters.sedimentPercent / 100;
    return this.routed(async (network) => {
      const { scope } = network;
      this.flow ??= await job.floats(grid);
      const fields = {
        ...(await createGeometry(scope, { world: grid, window: wholeRect(grid) }, job.p.wrap === 1)),
        ...network.fields,
        discharge: await this.rainAreas(network),
        plains: await scope.field(LANES),
        flow: this.flow,
      };
      const cellsPerUnit = Math.sqrt(grid.width * grid.height);
      const p = {
        ...network.p,
        cellsPerUnit,
        unitM: cellsPerUnit * meanCellSizeM(grid),
        floorWidth: FLOOR_WIDTH * amount,
        fanM: this.fanM,
      };
      await network.run(call(floodPlains, { fields, p }));
      await use?.(network, fields.plains);
    });
  }
}
