/** Finds the towns, the rivers and the ranges that a map would label, and names them. */

import { cellOf, placeOf } from '../core/coordinates.ts';
import type { CellPoint, Grid } from '../core/grid.ts';
import { hash } from '../core/hash.ts';
import { type Heightmap, heightStatistics } from '../core/heightmap.ts';
import { blur } from '../core/raster.ts';
import { distance } from '../landforms/rivers/line.ts';
import type { River, RiverMap } from '../landforms/rivers/river-map.ts';
import type { NamedPlace } from './cartography.ts';
import { Ground, reduced } from './ground.ts';
import { makeName } from './toponyms.ts';

const [MOST_RIVERS, MOST_RANGES] = [10, 5];
/** As shares of the map's side: the shortest river that is named, how far its name may lie from it, and the least gap between ranges. */
const [SHORTEST_RIVER, RIVER_REACH, RANGE_GAP] = [0.08, 0.04, 0.2];
/** A name follows from the square that its place is in, of so many a side, so it outlasts a little erosion. */
const SQUARES = 12;
const RANGE_SIDE = 96;

type Reach = Pick<River, 'id' | 'points' | 'end' | 'endId' | 'dischargeM3PerS'>;

/** A river from its source to where it ends or joins a larger one. */
export interface Stem<Own extends Reach = Reach> {
  readonly reaches: readonly Own[];
  readonly points: readonly CellPoint[];
}

/** The largest first. At each confluence a river goes on up the branch with more water. */
function stemsOf<Own extends Reach>(rivers: readonly Own[]): Stem<Own>[] {
  const largest = rivers.toSorted((a, b) => b.dischargeM3PerS - a.dischargeM3PerS);
  const main = new Map<number | undefined, Own>();
  for (const river of largest) if (river.end === 'river' && !main.has(river.endId)) main.set(river.endId, river);
  return largest
    .filter((river) => river.end !== 'river' || main.get(river.endId) !== river)
    .map((last) => {
      const reaches = [last];
      for (let above = main.get(last.id); above; above = main.get(above.id)) reaches.push(above);
      return {
        reaches: reaches.reverse(),
        points: reaches.flatMap(({ points }) => points.map(([x, y]): CellPoint => [x, y])),
      };
    });
}

/** The river that each name is nearest to, if one is near. */
export function namedStems<Own extends Reach>(
  grid: Grid,
  rivers: readonly Own[],
  places: readonly NamedPlace[],
): (Stem<Own> & { place: NamedPlace })[] {
  const stems = stemsOf(rivers);
  return places
    .filter(({ kind }) => kind === 'river')
    .flatMap((place) => {
      const at = cellOf(grid, place.at);
      let [nearest, least]: [Stem<Own> | undefined, number] = [
        undefined,
        RIVER_REACH * Math.max(grid.width, grid.height),
      ];
      for (const stem of stems) {
        for (const point of stem.points)
          if (distance(point, at) < least) [nearest, least] = [stem, distance(point, at)];
      }
      return nearest ? { ...nearest, place } : [];
    });
}

/** The tops of the broadest high ground. */
function rangesOf({ grid, heights }: Heightmap, seaLevelM: number): CellPoint[] {
  const { coarse, stride } = reduced(new Ground(grid, heights, false), RANGE_SIDE);
  const { width, height } = coarse;
  const lowM = Math.max(heightStatistics(coarse.heights).min, seaLevelM);
  const above = blur(
    { width, height, wrap: false },
    coarse.heights.map((own) => Math.max(own - lowM, 0) || 0),
    2,
  );
  const cells = [...above.keys()].sort((a, b) => above[b] - above[a]);
  const tops: CellPoint[] = [];
  for (const cell of cells.filter((own) => above[own] > Math.max(0.5 * above[cells[0]], 50))) {
    const at: CellPoint = [cell % width, Math.floor(cell / width)];
    const highest = [-1, 1, -width, width].every((step) => !(above[cell + step] > above[cell]));
    if (highest && tops.every((top) => distance(top, at) > RANGE_GAP * Math.max(width, height))) tops.push(at);
  }
  return tops
    .slice(0, MOST_RANGES)
    .map(([x, y]) => [Math.min((x + 0.5) * stride, grid.width) - 0.5, Math.min((y + 0.5) * stride, grid.height) - 0.5]);
}

/** One more, with a name that the others do not have. */
export function namedAt(
  grid: Grid,
  kind: NamedPlace['kind'],
  [x, y]: CellPoint,
  others: readonly NamedPlace[],
  seed = 1,
  coastal = false,
): NamedPlace {
  const key = hash(Math.floor((SQUARES * x) / grid.width), Math.floor((SQUARES * y) / grid.height), kind.charCodeAt(1));
  const [east, north] = placeOf(grid, [x, y]);
  return { kind, name: makeName(kind, seed, key, new Set(others.map(({ name }) => name)), coastal), at: [east, north] };
}

export function findPlaces(
  map: Heightmap,
  { sites, rivers }: Pick<RiverMap, 'sites' | 'rivers'>,
  seaLevelM = -Infinity,
  seed = 1,
): NamedPlace[] {
  const { grid } = map;
  const places: NamedPlace[] = [];
  const add = (kind: NamedPlace['kind'], at: CellPoint, coastal = false): void =>
    void places.push(namedAt(grid, kind, at, places, seed, coastal));
  for (const { place, kind } of sites) add('town', place, kind === 'harbour');
  const long = stemsOf(rivers).filter(
    ({ points }) => distance(points[0], points[points.length - 1]) > SHORTEST_RIVER * Math.max(grid.width, grid.height),
  );
  for (const { points } of long.slice(0, MOST_RIVERS)) add('river', points[Math.floor(0.55 * points.length)]);
  for (const top of rangesOf(map, seaLevelM)) add('range', top);
  return places;
}

/** For a map that has been given none. */
export function titleOf(places: readonly NamedPlace[]): string {
  const first = places.find(({ kind }) => kind === 'town') ?? places[0];
  return first ? `The Country around ${first.kind === 'town' ? '' : 'the '}${first.name}` : 'Map';
}
