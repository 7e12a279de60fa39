/** Gives each large river a delta or an estuary. */
import { randomStream } from '../../core/hash.ts';
import { clamp, mix } from '../../core/math.ts';
import { metresPerSecond } from '../../drainage/parameters.ts';
import { Neighbours } from '../../drainage/routes.ts';
import type { Coast } from './coast.ts';
import type { Vertex } from './curves.ts';
import { buildDelta } from './delta.ts';
import type { Earthworks } from './earthworks.ts';
import type { ExistingWater } from './existing-water.ts';
import { wayToOpenWater } from './inlet-path.ts';
import type { Land } from './land.ts';
import { distance, type MetrePoint, stations, toward } from './line.ts';
import { meandered, WIDTHS_A_WAVE } from './meanders.ts';
import { riverWidthM } from './parameters.ts';
import { reachBelow, type TracedReach } from './traced-reaches.ts';
import type { CrossSection } from './valley-segments.ts';
import type { Delta, ShapingSettings } from './waterways.ts';

/** The shares of the map whose rain makes a river large enough for an estuary, and for a delta. */
const ESTUARY_CATCHMENT = 1 / 220;
const DELTA_CATCHMENT = 1 / 130;
/** A mouth's length is this times the root of that area, which is usual for great deltas. */
const LENGTH = 0.22;
const LEAST_DELTA_CELLS = 6;
const LEAST_ESTUARY_CELLS = 2.5;
/** A delta's sea floor falls at most this many times as steeply as the map's land does. */
const DEEPEST = 2;
/** Less than a river's own, so that its bends keep between the inlet's shores. */
const INLET_VIGOUR = 0.8;
const MOST_EXPOSURE = 0.8;
/** As shares of the relief: the highest valley floor that the sea comes up, and its depth at the mouth. */
const HIGHEST_TIDE = 0.006;
const ESTUARY_DEPTH = 0.014;

export interface Mouths {
  readonly deltas: Delta[];
  readonly estuaries: MetrePoint[];
}

/** The last `lengthM` of a river, along its largest source. */
function lastStretch(
  land: Land,
  tracedReaches: readonly TracedReach[],
  curves: readonly Vertex[][],
  mouth: TracedReach,
  lengthM: number,
): Vertex[] {
  const stretch: Vertex[] = [];
  let leftM = lengthM;
  for (let tracedReach: TracedReach | undefined = mouth; tracedReach; ) {
    for (const vertex of curves[tracedReach.id - 1].toReversed()) {
      const below = stretch.at(-1)?.place ?? vertex.place;
      if (leftM < 0 || land.acrossSeam(below, vertex.place)) return stretch.reverse();
      leftM -= distance(below, vertex.place);
      if (stretch.length === 0 || distance(below, vertex.place) > 0) stretch.push(vertex);
    }
    const own: TracedReach = tracedReach;
    tracedReach = tracedReaches
      .filter((other) => reachBelow(tracedReaches, other) === own)
      .sort((a, b) => b.dischargeM3PerS - a.dischargeM3PerS)[0];
  }
  return stretch.reverse();
}

/** The mean depth of the sea around a place, and the way in which most of it lies. */
interface SeaDepths {
  readonly depthM: number;
  readonly heading: number;
}

function sound(land: Land, centre: MetrePoint, reachM: number): SeaDepths {
  let [depthM, count, east, south] = [0, 0, 0, 0];
  for (let k = 0; k < 24; k++) {
    const angle = (k * Math.PI) / 12;
    for (let ring = 1, dry = 0; ring <= 10 && dry < 2; ring++) {
      const cell = land.cellAt(toward(centre, angle, (reachM * ring) / 10));
      if (!land.isSea(cell)) dry++;
      else
        [depthM, count, east, south] = [
          depthM + land.seaM - land.heights[cell],
          count + 1,
          east + Math.cos(angle),
          south + Math.sin(angle),
        ];
    }
  }
  return { depthM: depthM / count, heading: Math.atan2(south, east) };
}

/** Whether the sea goes on for a distance from a place in it, which a mere hollow at sea level does not. */
function isOpen(land: Land, from: MetrePoint, reachM: number): boolean {
  const lattice = new Neighbours(land.grid, land.raster.wrap);
  const met = new Set([land.cellAt(from)]);
  for (const waiting = [...met]; waiting.length > 0; ) {
    const cell = waiting.pop() as number;
    if (land.distanceM(land.centreOf(cell), from) > reachM) return true;
    for (let k = 0; k < 8; k++) {
      const other = lattice.neighbour(cell, k);
      if (land.isSea(other) && !met.has(other)) waiting.push(other);
      met.add(other);
    }
  }
  return false;
}

/** A funnel that the sea fills, up the valley for as far as that is low. */
function estuaryOf(
  works: Earthworks,
  stretch: readonly Vertex[],
  { heading, depthM }: SeaDepths,
  lengthM: number,
): CrossSection[] {
  const { seaM, scale, gentleSlope, cellM } = works.land;
  const tidal = stretch.filter(({ levelM }) => levelM <= seaM + HIGHEST_TIDE * scale.reliefM).map(({ place }) => place);
  const line = [...tidal, toward(tidal[tidal.length - 1], heading, 0.15 * lengthM)];
  const along = stations(line);
  const tidalM = along[tidal.length - 1];
  if (tidalM < LEAST_ESTUARY_CELLS * cellM) return [];
  const deepestM = clamp(3 * depthM, 0.3 * ESTUARY_DEPTH * scale.reliefM, ESTUARY_DEPTH * scale.reliefM);
  return line.map((place, i) => {
    const share = Math.min(along[i] / tidalM, 1);
    const bedM = seaM - deepestM * mix(0.1, 1, share);
    return { place, bedM, floorM: 0.09 * tidalM * share ** 2, slope: 2 * gentleSlope };
  });
}

/** `curves` are those of the waters' reaches. */
export async function shapeMouths(
  works: Earthworks,
  waters: ExistingWater,
  curves: readonly Vertex[][],
  coast: Coast,
  { parameters, seed, waterways }: ShapingSettings,
): Promise<Mouths> {
  const { land } = works;
  const { tracedReaches } = waters;
  const { extentM, reliefM } = land.scale;
  const rain = metresPerSecond(parameters.rainMmPerYear);
  const built = waterways.deltas.flat().flat();
  const mouths: Mouths = { deltas: [], estuaries: [] };
  const shareOf = (tracedReach: TracedReach): number => tracedReach.dischargeM3PerS / rain / extentM ** 2;
  const large = tracedReaches.filter(
    (tracedReach) => tracedReach.end === 'sea' && shareOf(tracedReach) >= ESTUARY_CATCHMENT,
  );
  const funnels: CrossSection[][] = [];
  for (const [rank, tracedReach] of large.sort((a, b) => b.dischargeM3PerS - a.dischargeM3PerS).entries()) {
    const lengthM = LENGTH * extentM * Math.sqrt(shareOf(tracedReach));
    const stretch = lastStretch(land, tracedReaches, curves, tracedReach, lengthM);
    const mouth = stretch[stretch.length - 1].place;
    // A larger river's delta may have buried it.
    if (stretch.length < 2 || !land.isSea(land.cellAt(mouth))) continue;
    if (built.some((place) => distance(place, mouth) < 0.3 * lengthM)) continue;
    const great = shareOf(tracedReach) >= DELTA_CATCHMENT && lengthM >= LEAST_DELTA_CELLS * land.cellM;
    const way = great ? wayToOpenWater(land, stretch[stretch.length - 2].place, lengthM) : undefined;
    const head = way?.path.at(-1) ?? mouth;
    const { depthM } = sound(land, head, lengthM);
    const builds =
      way &&
      depthM <= DEEPEST * lengthM * Math.max(reliefM / extentM, 0.003) &&
      coast.exposureAt(head) <= MOST_EXPOSURE;
    const loopM = WIDTHS_A_WAVE * riverWidthM(tracedReach.dischargeM3PerS, parameters.riverWidthScale);
    const wind = (line: readonly MetrePoint[]): MetrePoint[] =>
      meandered(land, line, loopM, (INLET_VIGOUR * (waterways.style ?? parameters).meandersPercent) / 100, seed + rank);
    const trunk = lastStretch(land, tracedReaches, curves, tracedReach, 2.5 * lengthM)
      .slice(0, -1)
      .map(({ place, levelM }) => ({
        place,
        bedM: Math.max(levelM, land.seaM + land.leastDropM),
        floorM: 0,
        slope: 1.5 * land.gentleSlope,
      }));
    const delta = builds
      ? await buildDelta(works, waters, trunk, way, lengthM, randomStream(seed, 20 + rank), wind)
      : undefined;
    if (delta) mouths.deltas.push(delta);
    else if (isOpen(land, mouth, lengthM))
      funnels.push(estuaryOf(works, stretch, sound(land, mouth, lengthM), lengthM));
  }
  const open = funnels.filter(
    (funnel) => funnel.length > 0 && land.isSea(land.cellAt(funnel[funnel.length - 2].place)),
  );
  await works.cut(open);
  return { ...mouths, estuaries: open.map((funnel) => funnel[funnel.length - 2].place) };
}
