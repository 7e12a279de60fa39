/** What a map maker draws of a drainage: every kind of river as a curve, the lakes, and the places to settle. */
import type { ClimateParameters } from '../../climate/parameters.ts';
import { discard } from '../../core/discard.ts';
import type { CellPoint } from '../../core/grid.ts';
import { paintSampler } from '../../domain/paint.ts';
import { defaults, type MapScale, withChanges } from '../../domain/parameters.ts';
import type { Drainage } from '../../drainage/drainage.ts';
import type { Lake } from '../../drainage/lakes.ts';
import { metresPerSecond, riverDischarge } from '../../drainage/parameters.ts';
import { measureRiver, type Reach, type RiverPoint } from '../../drainage/rivers.ts';
import { buffersOf, type DrainageSnapshot } from '../../drainage/snapshot.ts';
import { type Bay, bayOf, findInlets } from './bays.ts';
import { Coast } from './coast.ts';
import { curveReaches, type Vertex } from './curves.ts';
import { withForks } from './forks.ts';
import { lengthOf, type MetrePoint } from './line.ts';
import { RIVER_PARAMETERS, type RiverParameters, riverWidthM } from './parameters.ts';
import { rankSites, type Site, type SiteInputs } from './sites.ts';
import {
  type RiverKind,
  reachBelow,
  startsOf,
  type TracedDrainage,
  type TracedReach,
  traceReaches,
} from './traced-reaches.ts';
import { type Course, type Delta, NO_WATERWAYS, type Waterways } from './waterways.ts';
import { hasRoomForRiver } from './way-inland.ts';

/** A curve keeps this share of a cell from any water. */
const BANK_CELLS = 0.15;
/** A side stream that becomes a river only this near its end, in cells or as a share of the map's side, is not drawn. */
const STUB_CELLS = 2.5;
const STUB = 0.006;

/** Its points lie on a curve, and no longer at the centres of cells. */
export interface River extends Reach {
  readonly kind: RiverKind;
  readonly navigable: boolean;
  /** @internal The discharge at each point. */
  readonly flows: readonly number[];
}

/** @internal A line to draw, with the discharge at each point. */
export type RiverLine = Pick<River, 'flows' | 'navigable' | 'end'> & { readonly points: readonly ArrayLike<number>[] };

/** @internal */
export interface RiverLines {
  /** The rivers, and their ways through the lakes, whose shallows a picture leaves out. */
  readonly threads: readonly RiverLine[];
  readonly widthScale: number;
  /** The least discharge of a river. */
  readonly riverFlow: number;
}

export interface RiverMap {
  readonly rivers: River[];
  readonly lakes: Lake[];
  readonly sites: Site[];
  /** Empty unless they were asked for. */
  readonly bays: Bay[];
  /** @internal Those with land enough behind them. */
  readonly riverBays: Bay[];
  /** @internal */
  readonly strokes: RiverLines;
}

export interface RiverMapOptions {
  /** From `generate` or `shapeRivers`. */
  readonly waterways?: Waterways;
  readonly bays?: boolean;
  /** @internal Leaves out the upstream areas, which take a sweep of their own. */
  readonly forDisplay?: boolean;
  /** @internal The drainage's heights, if the host has them already. */
  readonly heights?: Float32Array;
  /** Changes to the defaults, and to what the map was shaped with. */
  readonly parameters?: Partial<RiverParameters>;
}

function waysThroughLakes(
  { land, lattice, lakeAt, snapshot }: TracedDrainage,
  tracedReaches: readonly TracedReach[],
): RiverLine[] {
  const { width } = land.grid;
  const crossed = new Set<number>();
  const entering = tracedReaches
    .filter(({ end }) => end === 'lake')
    .sort((a, b) => b.dischargeM3PerS - a.dischargeM3PerS);
  return entering.map(({ points, dischargeM3PerS }) => {
    const [x, y] = points[points.length - 1];
    const way: CellPoint[] = [];
    for (let cell = y * width + x; lakeAt[cell]; cell = lattice.receiver(cell, snapshot.routes[cell])) {
      way.push([cell % width, Math.floor(cell / width)]);
      if (crossed.has(cell)) break;
      crossed.add(cell);
    }
    const rounded = way.map((point, i): CellPoint => {
      const [before, after] = [way[i - 1], way[i + 1]];
      if (!before || !after || Math.abs(before[0] - after[0]) > 2) return point;
      return [(before[0] + point[0] + after[0]) / 3, (before[1] + point[1] + after[1]) / 3];
    });
    return { points: rounded, flows: way.map(() => dischargeM3PerS), navigable: false, end: 'lake' };
  });
}

function curvesOf(
  { land, lakeAt }: TracedDrainage,
  tracedReaches: readonly TracedReach[],
  parameters: RiverParameters,
): (tracedReach: number) => Vertex[] {
  const [east, south] = land.grid.cellSizeM.map((side) => BANK_CELLS * side);
  const forbids = (place: MetrePoint): boolean => {
    for (let corner = 0; corner < 4; corner++) {
      const cell = land.cellAt([place[0] + (corner & 1 ? east : -east), place[1] + (corner & 2 ? south : -south)]);
      if (!land.isDry(cell) || lakeAt[cell]) return true;
    }
    return false;
  };
  return curveReaches(land, tracedReaches, { ...parameters, carved: false, stepM: land.cellM, forbids });
}

/** All that a river map is drawn from, as plain data that a worker can be given. */
export interface RiverMapInput {
  readonly snapshot: DrainageSnapshot;
  /** The ground that was drained. */
  readonly heights: Float32Array;
  readonly scale: MapScale;
  readonly parameters: ClimateParameters & RiverParameters;
  readonly courses: readonly Pick<Course, 'kind' | 'path'>[];
  readonly deltas: readonly Delta[];
  /** Only sites need it. */
  readonly rainfall?: Float32Array;
  readonly bays?: boolean;
}

/** @internal The buffers to hand to a worker with it. */
export function buffersOfInput({ snapshot, heights }: RiverMapInput): ArrayBufferLike[] {
  return [...buffersOf(snapshot), heights.buffer];
}

export async function readRiverMapInput(drainage: Drainage, options: RiverMapOptions): Promise<RiverMapInput> {
  const { scale, rainfall, parameters: climate } = drainage.setting;
  const { courses, deltas, style } = options.waterways ?? NO_WATERWAYS;
  const usual = { ...defaults(RIVER_PARAMETERS, scale), ...style };
  const parameters = { ...climate, ...withChanges(RIVER_PARAMETERS, usual, options.parameters ?? {}) };
  return {
    snapshot: await drainage.snapshot(startsOf(drainage.grid, courses), !options.forDisplay),
    heights: options.heights ?? (await drainage.heights()),
    scale,
    parameters,
    courses: courses.map(({ kind, path }) => ({ kind, path })),
    deltas,
    rainfall: parameters.sites > 0 ? rainfall : undefined,
    bays: options.bays,
  };
}

export async function mapRivers(drainage: Drainage, options: RiverMapOptions = {}): Promise<RiverMap> {
  return drawRiverMap(await readRiverMapInput(drainage, options));
}

/** Uses the input's snapshot up. */
export function drawRiverMap({
  snapshot,
  heights,
  scale,
  parameters,
  courses,
  deltas,
  rainfall,
  ...wanted
}: RiverMapInput): RiverMap {
  const traced = traceReaches(snapshot, heights, scale, courses);
  const { land, lakes, lakeAt } = traced;
  const tracedReaches = withForks(traced, deltas);
  const throughLakes = waysThroughLakes(traced, tracedReaches);
  discard([snapshot.routes.buffer]);
  const curveOf = curvesOf(traced, tracedReaches, parameters);
  const lengthsM: number[] = [];
  const heads: MetrePoint[] = [];

  const boatFlow = metresPerSecond(parameters.rainMmPerYear) * parameters.navigableAreaM2;
  const rivers = tracedReaches.map((tracedReach, index): River => {
    const curve = curveOf(index);
    const lengthM = lengthOf(curve.map(({ place }) => place));
    lengthsM.push(lengthM);
    heads.push(curve[0].place);
    // The drop over the shore into the sea or a lake is no part of its fall.
    const fallM = curve[0].levelM - curve[curve.length - (tracedReach.end === 'river' ? 1 : 2)].levelM;
    // A delta shares out a river that was large enough.
    const large = tracedReach.dischargeM3PerS >= (tracedReach.kind === 'distributary' ? 0.3 : 1) * boatFlow;
    const points = curve.map(({ place, levelM }): RiverPoint => {
      // A spread would leave each array with room for twenty numbers.
      const point = land.toPoint(place);
      return [point[0], point[1], levelM];
    });
    return {
      ...tracedReach,
      points,
      ...measureRiver(land.grid, points),
      flows: curve.map(({ flow }) => flow),
      widthM: riverWidthM(tracedReach.dischargeM3PerS, 1),
      navigable: large && 100 * fallM <= parameters.navigableSlopePercent * lengthM,
    };
  });

  function* placesOf(chosen: (river: River) => boolean): Generator<MetrePoint> {
    for (const [index, river] of rivers.entries())
      if (chosen(river)) for (const { place } of curveOf(index)) yield place;
  }
  const fed = new Set(tracedReaches.map((tracedReach) => reachBelow(tracedReaches, tracedReach)?.id));
  const stubM = Math.max(STUB_CELLS * land.cellM, STUB * scale.extentM);
  const shown = rivers.filter(({ id, kind, end, points }) => {
    const rises = !fed.has(id) && !lakeAt[land.cellAt(land.toPlace(points[0]))];
    return !rises || kind !== 'drainage' || end !== 'river' || lengthsM[id - 1] > stubM;
  });
  const joined = shown.flatMap(({ end, endId }) => (end === 'river' ? [endId as number] : [])).sort((a, b) => a - b);
  const surroundings = (rain: Float32Array): SiteInputs => ({
    parameters,
    rivers: placesOf(() => true),
    navigable: placesOf((river) => river.navigable),
    confluences: joined.flatMap((id, i) => (id === joined[i - 1] ? [heads[id - 1]] : [])),
    lakeAt: (cell) => (lakeAt[cell] ? (lakes[lakeAt[cell] - 1].closed ? 'salt' : 'fresh') : undefined),
    rainAt: paintSampler(rain, land.grid, 0, 1),
  });
  const sites = rainfall ? rankSites(land, surroundings(rainfall), parameters.sites) : [];
  const threads = [...shown, ...throughLakes];
  const riverFlow = Math.max(riverDischarge(parameters), 1e-18);
  const coast = wanted.bays ? new Coast(land) : undefined;
  const inlets = coast ? findInlets(coast) : [];
  const bays = inlets.map((inlet) => bayOf(land, inlet));
  const riverBays = bays.filter((_, index) => coast && hasRoomForRiver(coast, inlets[index]));
  return {
    rivers,
    lakes,
    sites,
    bays,
    riverBays,
    strokes: { threads, widthScale: parameters.riverWidthScale, riverFlow },
  };
}
