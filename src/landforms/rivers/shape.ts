/** Shapes a map's rivers and coast: the shores first, then meanders, mouths and bay rivers, each on what the last left. */
import type { Backend } from '../../compute/backend.ts';
import type { Kernel } from '../../compute/pass.ts';
import { type JobOptions, Scheduler, type SchedulerOptions } from '../../compute/scheduler.ts';
import type { CellPoint } from '../../core/grid.ts';
import { seedFrom } from '../../core/hash.ts';
import { checkedStatistics, type Heightmap, MAX_HEIGHT_M } from '../../core/heightmap.ts';
import { scaleOf } from '../../domain/map-parameters.ts';
import { defaults, type Values, withChanges } from '../../domain/parameters.ts';
import { DRAIN_PARAMETERS } from '../../drainage/drainage.ts';
import { type BaySearch, growBayRivers } from './bay-rivers.ts';
import { type Bay, bayOf, findInlets } from './bays.ts';
import { Coast } from './coast.ts';
import { addRiver, explain } from './drawing.ts';
import { Earthworks } from './earthworks.ts';
import { ExistingWater } from './existing-water.ts';
import { cutMeanders } from './flood-plains.ts';
import { Land } from './land.ts';
import { distance } from './line.ts';
import { shapeMouths } from './mouths.ts';
import { SHAPING_PARAMETERS } from './parameters.ts';
import { shapeShores, shores } from './shores.ts';
import { holdsWater } from './traced-reaches.ts';
import { valley } from './valley.ts';
import { NO_WATERWAYS, type ShapingSettings, styled, type Waterways } from './waterways.ts';

export const SHAPING_PASSES: readonly Kernel[] = [valley, shores];
export const SHAPE_PARAMETERS = { ...DRAIN_PARAMETERS, ...SHAPING_PARAMETERS } as const;
export type ShapeParameters = Values<typeof SHAPE_PARAMETERS>;

/** So many bays are tried for each river that is wanted, and a few more. */
const BAYS_A_RIVER = 4;

export interface ShapingResult {
  /** For `mapRivers`. */
  readonly waterways: Waterways;
  /** How many of each were made. */
  readonly built: { readonly bayRivers: number; readonly deltas: number; readonly estuaries: number };
  /** The bays where the search for a river gave up, and why. */
  readonly refused: readonly { readonly bay: Bay; readonly reason: string }[];
}

export const UNSHAPED: ShapingResult = {
  waterways: NO_WATERWAYS,
  built: { bayRivers: 0, deltas: 0, estuaries: 0 },
  refused: [],
};

export interface ShapedMap extends Heightmap, ShapingResult {}

export interface ShapeOptions extends JobOptions, SchedulerOptions {
  /** Changes to the defaults. Only a map with a `sea` has bays and a coast. */
  readonly parameters?: Partial<ShapeParameters>;
  /** Any text; a number is the same seed as its digits. By default, 1. */
  readonly seed?: string | number;
  /** Rivers to add, each through two or more places. A single place grows one from the nearest bay. */
  readonly rivers?: readonly (readonly CellPoint[])[];
}

export interface ShapingRequest
  extends ShapingSettings,
    Pick<JobOptions, 'onProgress'>,
    Pick<BaySearch, 'firstCutPercent'> {
  /** The same map at a smaller size, to find bay rivers on. */
  readonly outline?: Heightmap;
}

export async function shape(works: Earthworks, request: ShapingRequest): Promise<ShapingResult> {
  const { land, scheduler, signal } = works;
  const { parameters, seed, waterways, outline, onProgress } = request;
  const { sea, bayRivers, deltas, meandersPercent } = parameters;
  const reached = (done: number): Promise<void> => {
    onProgress?.(done);
    return scheduler.pause(signal);
  };
  const coast = sea ? new Coast(outline ? new Land(outline, land.boundary, land.scale) : land) : undefined;
  if (coast && !coast.sounded) works.bottomM = land.seaM;
  if (coast && parameters.shores) await shapeShores(works, coast);
  await reached(0.15);
  const shaping: ShapingResult = { ...UNSHAPED, waterways };
  if (meandersPercent === 0 && !(coast && (deltas || bayRivers > 0))) return shaping;

  const waters = await ExistingWater.snapshot(works, parameters, waterways.courses);
  await reached(0.45);
  const curves = await cutMeanders(works, waters, parameters);
  await reached(0.7);
  if (!coast) return shaping;
  const mouths = deltas ? await shapeMouths(works, waters, curves, coast, request) : { deltas: [], estuaries: [] };
  await reached(0.85);

  for (const curve of curves) waters.addRiver(curve.map(({ place }) => place));
  for (const arm of [...waterways.deltas, ...mouths.deltas].flat()) waters.addRiver(arm);
  const outlets = waters.tracedReaches.flatMap(({ end, points }) =>
    end === 'sea' ? [land.toPlace(points[points.length - 1])] : [],
  );
  const inlets = (bayRivers > 0 ? findInlets(coast) : []).filter(
    ({ head }) =>
      land.lowestNear(head, Math.ceil((2 * coast.land.cellM) / land.cellM), (cell) => land.isSea(cell)) >= 0,
  );
  const fed = inlets.filter(({ head, areaM2 }) =>
    outlets.some((outlet) => distance(outlet, head) < 0.015 * land.scale.extentM + 0.3 * Math.sqrt(areaM2)),
  );
  const tried = [...inlets.filter((inlet) => !fed.includes(inlet)), ...fed].slice(0, BAYS_A_RIVER * (bayRivers + 3));
  const search = { coast, parameters, seed, strict: false, firstCutPercent: request.firstCutPercent };
  const { courses: cut, refused } = await growBayRivers(works, waters, search, tried, bayRivers);
  // A later valley may have taken the bank of an earlier one.
  const courses = cut.filter((course) => holdsWater(course, land));
  return {
    waterways: {
      ...waterways,
      courses: [...waterways.courses, ...courses],
      deltas: [...waterways.deltas, ...mouths.deltas],
    },
    built: { bayRivers: courses.length, deltas: mouths.deltas.length, estuaries: mouths.estuaries.length },
    refused: [...refused].map(([inlet, refusal]) => ({ bay: bayOf(land, inlet), reason: explain(refusal, 'bay') })),
  };
}

function landOf(map: Heightmap, changes: Partial<ShapeParameters> = {}): { land: Land; parameters: ShapeParameters } {
  const { grid } = map;
  const statistics = checkedStatistics(map, MAX_HEIGHT_M);
  const parameters = withChanges(SHAPE_PARAMETERS, defaults(SHAPE_PARAMETERS, scaleOf(grid, statistics)), changes);
  return { land: new Land(map, parameters, scaleOf(grid, statistics, parameters)), parameters };
}

/** @internal As `shapeRivers`, but it changes the map's own heights. */
export async function shapeInPlace(
  backend: Backend,
  map: Heightmap & { readonly waterways?: Waterways },
  options: ShapeOptions & Pick<ShapingRequest, 'outline' | 'firstCutPercent'>,
): Promise<ShapedMap> {
  const { land, parameters } = landOf(map, options.parameters);
  const works = new Earthworks(new Scheduler(backend, options), land, options.signal);
  const seed = seedFrom(options.seed ?? 1);
  const shaping = await shape(works, {
    ...options,
    parameters,
    seed,
    waterways: styled(map.waterways ?? NO_WATERWAYS, parameters),
  });
  let { waterways } = shaping;
  options.onProgress?.(1);
  for (const points of options.rivers ?? []) waterways = await addRiver(works, { parameters, seed, waterways }, points);
  return { grid: map.grid, heights: map.heights, ...shaping, waterways };
}

/** Gives a copy of a heightmap bay rivers, meanders, deltas, estuaries, cliffs and beaches. */
export function shapeRivers(
  backend: Backend,
  { grid, heights }: Heightmap,
  options: ShapeOptions = {},
): Promise<ShapedMap> {
  return shapeInPlace(backend, { grid, heights: heights.slice() }, options);
}

/** The bays and coves of a heightmap whose sea stands at a level, the larger and the more sheltered first. */
export function findBays(map: Heightmap, seaLevelM = 0): Bay[] {
  const { land } = landOf(map, { sea: true, seaLevelM });
  return findInlets(new Coast(land)).map((inlet) => bayOf(land, inlet));
}
