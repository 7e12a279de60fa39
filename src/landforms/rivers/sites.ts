/** Ranks places to settle. Each reason scores from 0 to 1, and a site's score is their weighted sum. */
import { habitatUniforms } from '../../climate/coefficients.ts';
import type { ClimateParameters } from '../../climate/parameters.ts';
import { temperatureC } from '../../climate/temperature.ts';
import type { CellPoint } from '../../core/grid.ts';
import { mix, smoothstep } from '../../core/math.ts';
import { blur } from '../../core/raster.ts';
import { cellAtShare } from '../../core/surroundings.ts';
import { Coast } from './coast.ts';
import { distanceTo } from './distance.ts';
import type { Land } from './land.ts';
import type { MetrePoint } from './line.ts';

const WEIGHTS = {
  'sheltered harbour': 0.21,
  'fresh water': 0.2,
  confluence: 0.15,
  'navigable river': 0.14,
  'flat land': 0.15,
  'fertile land': 0.15,
} as const;
export type Reason = keyof typeof WEIGHTS;
const REASONS = Object.keys(WEIGHTS) as Reason[];

/** A site is named for the first of these that it has. */
const KINDS = [
  ['sheltered harbour', 'harbour'],
  ['confluence', 'confluence'],
  ['navigable river', 'river port'],
] as const;

/** Water counts within this share of the map's side. */
const WALK = 0.012;
/** A reason is named from this score. */
const NAMED = 0.5;
/** Sites keep apart by this share of the side of the land that each would have to itself. */
const SPACING = 0.62;
/** While there is a choice, no kind takes more than this share of the list. */
const MOST_OF_A_KIND = 0.5;

export interface Site {
  /** The best is 1. */
  readonly rank: number;
  readonly place: CellPoint;
  readonly heightM: number;
  readonly kind: 'harbour' | 'confluence' | 'river port' | 'lakeside' | 'riverside' | 'inland';
  /** From 0 to 1. */
  readonly score: number;
  /** The weightiest first. */
  readonly reasons: readonly Reason[];
}

export interface SiteInputs {
  readonly parameters: ClimateParameters;
  readonly rivers: Iterable<MetrePoint>;
  readonly navigable: Iterable<MetrePoint>;
  readonly confluences: Iterable<MetrePoint>;
  /** Of a cell of the map. A closed lake is salt. */
  lakeAt(cell: number): 'fresh' | 'salt' | undefined;
  /** As a multiple of the mean. */
  rainAt(x: number, y: number): number;
}

function flatness({ raster, heights, cellM, gentleSlope, seaM }: Land, radius: number): Float32Array {
  const own = heights.map((heightM, cell) => {
    const riseTo = (other: number): number => Math.abs(Math.max(heights[other], seaM) - heightM) || 0;
    const east = Math.max(riseTo(cell - 1), riseTo(cell + 1));
    const south = Math.max(riseTo(cell - raster.width), riseTo(cell + raster.width));
    return heightM > seaM ? 1 - smoothstep(0.5, 2.2, Math.hypot(east, south) / cellM / gentleSlope) : 0;
  });
  const [sum, share] = [own, heights.map((heightM) => Number(heightM > seaM))].map((values) =>
    blur(raster, values, radius),
  );
  return own.map((flat, cell) => mix(flat, sum[cell] / Math.max(share[cell], 1e-3), 0.7));
}

/** The best of some cells, which come in order, that keep their distance. */
function choose(
  map: Land,
  land: Land,
  cells: readonly number[],
  siteAt: (cell: number) => Omit<Site, 'rank'>,
  count: number,
  spacingM: number,
): Site[] {
  const chosen: { place: MetrePoint; site: Omit<Site, 'rank'> }[] = [];
  const { sites = [], parentCellM = 0 } = map.grid.surroundings ?? {};
  // A region's parent knows its towns only to a cell, and each takes the best ground that near.
  for (const { at, kind } of sites.slice(0, count)) {
    const place = map.toPlace(cellAtShare(map.grid, at));
    const gaps = cells.map((cell) => land.distanceM(place, land.centreOf(cell)));
    const withinM = Math.max(
      0.7 * parentCellM,
      gaps.reduce((a, b) => Math.min(a, b), Infinity),
    );
    const near = cells.filter((_, i) => gaps[i] <= withinM);
    const cell = near.slice(0, 2000).find((own) => siteAt(own).kind === kind) ?? near[0];
    if (cell !== undefined)
      chosen.push({ place: land.centreOf(cell), site: { ...siteAt(cell), kind: kind as Site['kind'] } });
  }
  const inherited = chosen.length;
  for (const most of [Math.ceil(MOST_OF_A_KIND * count), count]) {
    for (let i = 0; i < cells.length && chosen.length < count; i++) {
      const place = land.centreOf(cells[i]);
      if (chosen.some((other) => land.distanceM(place, other.place) < spacingM)) continue;
      const site = siteAt(cells[i]);
      const alike = chosen.filter((other) => other.site.kind === site.kind).length;
      if (site.reasons.length > 0 && alike < most) chosen.push({ place, site });
    }
  }
  const added = chosen.splice(inherited).sort((a, b) => b.site.score - a.site.score);
  return [...chosen, ...added].map(({ site }, index) => ({ rank: index + 1, ...site }));
}

export function rankSites(map: Land, around: SiteInputs, count: number): Site[] {
  const coast = new Coast(map);
  const { land } = coast;
  const { raster, heights } = land;
  const walk = Math.max((WALK * land.scale.extentM) / land.cellM, 2);
  const cellsOnMap = Int32Array.from(heights, (_, cell) => map.cellAt(land.centreOf(cell)));
  const awayFrom = (places: Iterable<MetrePoint>): Float32Array => {
    const marks = new Uint8Array(heights.length);
    for (const place of places) marks[land.cellAt(place)] = 1;
    return distanceTo(raster, marks);
  };
  const [river, navigable, confluence] = [around.rivers, around.navigable, around.confluences].map(awayFrom);
  const lake = distanceTo(
    raster,
    Uint8Array.from(cellsOnMap, (cell) => Number(around.lakeAt(cell) === 'fresh')),
  );
  const sea = distanceTo(
    raster,
    Uint8Array.from(heights, (_, cell) => Number(land.isSea(cell))),
  );
  const flat = flatness(land, Math.ceil(walk / 3));
  const flatShare = blur(
    raster,
    heights.map((_, cell) => Number(land.isDry(cell))),
    Math.ceil(walk),
  );
  const { latitudes, baseM, warmingC, rainMm } = habitatUniforms(map.grid, map.scale, around.parameters);
  const near = (away: number): number => 1 - smoothstep(0.25 * walk, 1.2 * walk, away);

  const scoresAt = (cell: number): Record<Reason, number> & { fitness: number } => {
    const place = land.centreOf(cell);
    const [x, y] = map.toPoint(place);
    const latitude = mix(latitudes[0], latitudes[1], (y + 0.5) / map.grid.height);
    const temperature = temperatureC(latitude, heights[cell] - baseM, warmingC);
    const fresh = near(Math.min(river[cell], lake[cell]));
    const exposure = sea[cell] < 1.5 ? coast.exposureAt(place) : 0;
    return {
      // A pool with no way out is no harbour.
      'sheltered harbour': smoothstep(0.01, 0.05, exposure) * (1 - smoothstep(0.3, 0.85, exposure)),
      'fresh water': fresh,
      confluence: near(confluence[cell]),
      'navigable river': near(navigable[cell]),
      'flat land': flat[cell],
      'fertile land':
        smoothstep(0, 10, temperature) *
        smoothstep(200, 750, rainMm * around.rainAt(x, y) + 350 * fresh) *
        Math.sqrt(flat[cell]),
      // Nobody settles on ice, or on a rock in the sea.
      fitness: mix(0.2, 1, smoothstep(-12, 2, temperature)) * mix(0.2, 1, smoothstep(0.08, 0.3, flatShare[cell])),
    };
  };
  const scores = new Float32Array(heights.length);
  const candidates: number[] = [];
  for (let cell = 0; cell < heights.length; cell++) {
    const inside = [-1, 1].every((side) => land.cellAt(land.centreOf(cell), side, side) >= 0);
    if (!inside || !map.isDry(cellsOnMap[cell]) || around.lakeAt(cellsOnMap[cell]) || river[cell] === 0) continue;
    const own = scoresAt(cell);
    scores[cell] = own.fitness * REASONS.reduce((sum, reason) => sum + WEIGHTS[reason] * own[reason], 0);
    candidates.push(cell);
  }

  const spacingM = SPACING * land.cellM * Math.sqrt(candidates.length / count);
  const siteAt = (cell: number): Omit<Site, 'rank'> => {
    const own = scoresAt(cell);
    const worth = (reason: Reason): number => WEIGHTS[reason] * own[reason];
    const reasons = REASONS.filter((reason) => own[reason] >= NAMED).sort((a, b) => worth(b) - worth(a));
    const bank = reasons.includes('fresh water') ? (lake[cell] < river[cell] ? 'lakeside' : 'riverside') : 'inland';
    return {
      place: [cellsOnMap[cell] % map.grid.width, Math.floor(cellsOnMap[cell] / map.grid.width)],
      heightM: map.heights[cellsOnMap[cell]],
      kind: KINDS.find(([reason]) => reasons.includes(reason))?.[1] ?? bank,
      score: Number(scores[cell].toFixed(3)),
      reasons,
    };
  };
  return choose(
    map,
    land,
    candidates.sort((a, b) => scores[b] - scores[a]),
    siteAt,
    count,
    spacingM,
  );
}
