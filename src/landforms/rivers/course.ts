/** The rules that every new river obeys, be it grown from a bay or drawn. */

import { clamp, mix, smoothstep } from '../../core/math.ts';
import { Neighbours } from '../../drainage/routes.ts';
import type { Earthworks } from './earthworks.ts';
import type { ExistingWater } from './existing-water.ts';
import type { Land } from './land.ts';
import { angleOf, between, distance, distanceToLine, type MetrePoint, spline, stations, toward } from './line.ts';
import { isPit } from './pits.ts';
import { Patch } from './tiles.ts';
import { holdsWater } from './traced-reaches.ts';
import { type CrossSection, coreDepthM } from './valley-segments.ts';
import { wander } from './wander.ts';
import type { Course } from './waterways.ts';

const STEP_CELLS = 0.7;
export const LEAST_LENGTH_CELLS = 6;
/** A river may not come this close to itself, or the water would take the short cut. */
const NECK_CELLS = 2.5;
/** A valley's depth, as a share of the river's fall, and the half-width of its floor at the end, of its length. */
const DEPTH = 0.05;
const FLOOR = 0.005;
/** Its sides are at least this many times as steep as the river. */
const SIDES = 1.5;
/** Through a hill, the bed still falls at this share of the slope that would bring it straight to its end. */
const LEAST_FALL = 0.35;
/** And it falls to its end at most this many times as steeply as it does on the whole. */
const MOST_FALL = 2;
/** Unless it is about as steep all the way, it has no fall steeper than this. */
const STEEPEST_BED = 0.5;
/** Where its banks are looked for. */
const BANK_CELLS = [-2, -1, 0, 1, 2];
const SUNKEN_CELLS = 2;
/** A bank stops so many points short of a river's end. */
const BANK_GAP_POINTS = 6;

/** Within this share of the map's side a river is beside another, and a choosy one is so for at most this much of its way. */
const BESIDE = 0.012;
const MOST_BESIDE = 0.35;

export type Refusal = 'water' | 'taken' | 'short' | 'loop' | 'uphill' | 'cut' | 'spills';

export interface CourseRules {
  readonly maxCutM: number;
  readonly leastLengthM: number;
  /** A smaller lake is no obstacle: the valley drains it. */
  readonly lakeAreaM2: number;
  /** It adds small bends of its own to the curve. */
  readonly wanders?: boolean;
  /** It may not be a mere torrent, or run beside another river for long. */
  readonly choosy?: boolean;
  /** For a river from a bay: it may meet the sea only this near its last control, and no lake at all. */
  readonly bayM?: number;
  /** It crosses the rivers and lakes that it meets sooner than this, or that it would have to climb to. */
  readonly joinsFromM?: number;
  /** Its bed lies under all the ground around, and not just its banks. */
  readonly sunken?: boolean;
}

export interface LaidCourse {
  readonly controls: readonly MetrePoint[];
  readonly line: readonly CrossSection[];
}

interface Ending {
  readonly kind: 'sea' | 'lake' | 'river' | 'edge';
  readonly place: MetrePoint;
  /** The bed may not fall below this. */
  readonly levelM: number;
}

/** `place` is on the map. Rivers and lakes count up to the level `highestM`. */
function endingAt(
  land: Land,
  waters: ExistingWater,
  place: MetrePoint,
  rules: CourseRules,
  highestM: number,
): Ending | undefined {
  const sea = land.lowestNear(place, 1, (cell) => land.isSea(cell));
  if (sea >= 0) return { kind: 'sea', place: land.centreOf(sea), levelM: land.seaM };
  const lakeM = waters.lakeAt(place, rules.lakeAreaM2);
  if (lakeM !== undefined && lakeM <= highestM) return { kind: 'lake', place, levelM: lakeM };
  const river = waters.riverAt(place);
  const bed = river ? land.lowestNear(river, 1, (cell) => land.isDry(cell)) : -1;
  if (bed >= 0 && land.heights[bed] <= highestM)
    return { kind: 'river', place: land.centreOf(bed), levelM: land.heights[bed] };
  const around = [-1, 0, 1].flatMap((rows) => [-1, 0, 1].map((columns) => land.cellAt(place, columns, rows)));
  const leaves = around.some((cell) => (cell < 0 ? land.boundary.edges === 'open' : !land.isDry(cell)));
  return leaves ? { kind: 'edge', place, levelM: -Infinity } : undefined;
}

function touchesItself(path: readonly MetrePoint[], cellM: number): boolean {
  const along = stations(path);
  for (let i = 0; i < path.length; i += 2) {
    for (let j = 0; along[j] < along[i] - 4 * NECK_CELLS * cellM; j++) {
      const gap = distance(path[i], path[j]) - NECK_CELLS * cellM;
      if (gap < 0) return true;
      j += Math.floor(gap / (1.5 * cellM));
      if (j >= i) break;
    }
  }
  return false;
}

/** The bed lies under both banks and falls all the way. */
function bedOf(
  { land }: Earthworks,
  path: readonly MetrePoint[],
  ending: Ending,
  { maxCutM, sunken }: CourseRules,
): number[] {
  const { heights, leastDropM } = land;
  const along = stations(path);
  const lengthM = along[path.length - 1];
  const across = path.map((place, i) => angleOf(path[i - 1] ?? place, path[i + 1] ?? place) + Math.PI / 2);
  const banks = path.map((place, i) => {
    const cells = BANK_CELLS.map((side) => land.cellAround(toward(place, across[i], side * land.cellM)));
    if (sunken) cells.push(land.lowestNear(land.nearestCopy(place), SUNKEN_CELLS, (cell) => land.isDry(cell)));
    const lowestM = Math.min(...cells.filter((cell) => land.isDry(cell)).map((cell) => heights[cell]));
    return lowestM < Infinity ? lowestM : ending.levelM;
  });
  const lowestM = ending.kind === 'edge' ? banks.reduce((a, b) => Math.min(a, b)) : ending.levelM;
  const depthM = Math.min(
    Math.max(DEPTH * (banks[0] - lowestM), 2e-4 * lengthM + 3 * path.length * leastDropM),
    maxCutM / 5,
  );
  const endM = ending.kind === 'edge' ? lowestM - depthM : lowestM;
  const beds: number[] = [];
  for (const [i, bankM] of banks.entries()) {
    // Over a bluff at its end it cuts a ravine, as far as it may.
    const gradedM = Math.max(
      endM + (MOST_FALL * (banks[0] - endM) * (lengthM - along[i])) / lengthM,
      bankM - 0.7 * maxCutM,
    );
    const sidesM = [-1, 1].map((side) => land.heightAt(toward(path[i], across[i], side * BESIDE * land.scale.extentM)));
    // A valley that is there already needs little more.
    const neededM = clamp(depthM - (Math.min(...sidesM) - bankM || 0), 0.2 * depthM, depthM);
    const dugM = Math.min(bankM - neededM * smoothstep(-0.05, 0.3, along[i] / lengthM), gradedM);
    const kept = i === 0 ? 0 : 1 - (LEAST_FALL * (along[i] - along[i - 1])) / (lengthM - along[i - 1] + land.cellM);
    beds.push(
      Math.min(
        Math.max(dugM, Math.min(mix(endM, bankM, 0.35), gradedM)),
        i === 0 ? Infinity : mix(endM, beds[i - 1], kept),
      ),
    );
  }
  beds[path.length - 1] = Math.max(endM, land.seaM) + leastDropM;
  const steepest = Math.max(STEEPEST_BED, (1.2 * (banks[0] - endM)) / lengthM);
  for (let i = path.length - 2; i >= 0; i--) {
    const mostM = Math.max(steepest * (along[i + 1] - along[i]), leastDropM);
    beds[i] = clamp(beds[i], beds[i + 1] + leastDropM, beds[i + 1] + mostM);
  }
  return beds;
}

/**
 * Follows a curve from its source to the first water that it meets, and grades its bed. One that stops on dry land goes
 * on downhill. Nothing is changed yet.
 */
export function layCourse(
  works: Earthworks,
  waters: ExistingWater,
  controls: readonly MetrePoint[],
  rules: CourseRules,
): LaidCourse | Refusal {
  const { land } = works;
  const stepM = STEP_CELLS * Math.min(...land.grid.cellSizeM);
  const last = controls[controls.length - 1];
  const follow = (through: readonly MetrePoint[]): { path: MetrePoint[]; ending?: Ending } => {
    const path: MetrePoint[] = [];
    let passed: Ending | undefined;
    let [goneM, lowestM] = [0, Infinity];
    for (const place of rules.wanders ? wander(land, through, stepM) : spline(through, stepM)) {
      const cell = land.cellAround(place);
      if (cell < 0) break;
      goneM += distance(place, path.at(-1) ?? place);
      const { joinsFromM } = rules;
      const highestM = joinsFromM === undefined ? Infinity : goneM < joinsFromM ? -Infinity : lowestM;
      const met = endingAt(land, waters, land.nearestCopy(place), rules, highestM);
      const ending = met && { ...met, place: land.nearestCopy(met.place, place) };
      if (ending && path.length === 0 && rules.bayM !== undefined) return { path, ending };
      if (ending && passed?.kind !== 'river') passed = ending;
      if (ending && (path.length === 0 || (ending.kind === 'edge' && path.length < 4))) continue;
      path.push(place);
      lowestM = Math.min(lowestM, land.heights[cell]);
      if (ending) return { path, ending };
    }
    return { path, ending: path.length === 0 ? passed : undefined };
  };
  let { path, ending } = follow(controls);
  if (!ending && path.length > 0) {
    if (rules.bayM !== undefined) return 'water';
    const onward = waters.downhill(path[path.length - 1]);
    const spaced = onward.filter((_, i) => i > 0 && (onward.length - 1 - i) % 3 === 0);
    ({ path, ending } = follow([...controls.filter((place) => land.cellAround(place) >= 0), ...spaced]));
    const place = path[path.length - 1];
    ending ??= { kind: 'lake', place, levelM: land.heightAt(place) };
  }
  if (!ending || path.length === 0) return ending?.kind === 'river' ? 'taken' : 'water';
  const inBay = ending.kind === 'sea' && distance(ending.place, last) <= (rules.bayM ?? 0);
  if (rules.bayM !== undefined && ending.kind !== 'river' && !inBay) return 'water';

  const joint = path[path.length - 1];
  const pieces = Math.ceil(distance(joint, ending.place) / stepM);
  for (let piece = 1; piece <= pieces; piece++) path.push(between(joint, ending.place, piece / pieces));
  const along = stations(path);
  const lengthM = along[path.length - 1];
  if (lengthM < Math.max(rules.leastLengthM, LEAST_LENGTH_CELLS * land.cellM)) return 'short';
  if (rules.choosy && waters.shareBeside(path, BESIDE * land.scale.extentM) > MOST_BESIDE) return 'taken';
  if (touchesItself(path, land.cellM)) return 'loop';
  const grounds = path.map((place) => land.heights[land.cellAround(place)]);
  const farFromEnd = (i: number): boolean => lengthM - along[i] > 3 * waters.stepM;
  if (grounds.some((groundM, i) => groundM < ending.levelM && farFromEnd(i))) return 'uphill';

  const beds = bedOf(works, path, ending, rules);
  const deepestCutM = path.reduce((most, place, i) => Math.max(most, coreDepthM(land, place, beds[i])), 0);
  if (deepestCutM > rules.maxCutM || (rules.choosy && beds[0] - beds[path.length - 1] > 0.8 * STEEPEST_BED * lengthM))
    return 'cut';
  const slope = (SIDES * Math.max(beds[0] - beds[path.length - 1], deepestCutM)) / lengthM;
  const line = path.map((place, i) => ({
    place,
    bedM: beds[i],
    floorM: FLOOR * along[i],
    slope,
  }));
  const ends = [path[0], path[path.length - 1]];
  const kept = controls
    .map((control) => path.reduce((best, place) => (distance(place, control) < distance(best, control) ? place : best)))
    .filter((control) => ends.every((end) => distance(end, control) > 3 * land.cellM));
  return { controls: [ends[0], ...kept, ends[1]], line };
}

/**
 * Raises the ground beside a bed where water would leave it, which stops the old courses of the streams that it crosses.
 * Any well that this leaves is filled level.
 */
function embank(works: Earthworks, line: readonly CrossSection[], patch: Patch): void {
  const { land } = works;
  const path = line.map(({ place }) => place);
  const bedAt = (i: number): number => line[clamp(i, 0, line.length - 1)].bedM;
  const surroundings = path.slice(0, -BANK_GAP_POINTS).map((place, i) => {
    const near = path.slice(Math.max(i - 2 * BANK_GAP_POINTS, 0), i + 2 * BANK_GAP_POINTS);
    return Array.from({ length: 49 }, (_, k) => land.cellAround(place, (k % 7) - 3, Math.floor(k / 7) - 3))
      .filter((cell) => land.isDry(cell))
      .map((cell) => {
        const centre = land.nearestCopy(land.centreOf(cell), place);
        const [awayM, gapM] = [distanceToLine(centre, near), distance(centre, place)];
        return { cell, awayM, abreast: gapM < awayM + 0.3 * land.cellM, inBed: awayM <= 0.75 * land.cellM };
      });
  });
  const leaks = surroundings.map((cells, i) =>
    cells.some(({ cell, awayM, abreast }) => abreast && awayM < 2.5 * land.cellM && land.heights[cell] < bedAt(i + 4)),
  );
  const freeboardM = Math.min(0.05 * land.cellM, 0.002 * land.scale.reliefM) + 10 * land.leastDropM;
  const raised = new Set<number>();
  for (const [i, cells] of surroundings.entries()) {
    if (!leaks.slice(Math.max(i - BANK_GAP_POINTS, 0), i + BANK_GAP_POINTS).includes(true)) continue;
    for (const { cell, awayM, inBed } of cells) {
      const bankM = bedAt(i - 3) + freeboardM - STEEPEST_BED * Math.max(awayM - 2 * land.cellM, 0);
      const leastM = inBed ? bedAt(i + 5) : bankM;
      if (land.heights[cell] >= leastM) continue;
      works.set(cell, leastM, patch);
      raised.add(cell);
    }
  }
  const lattice = new Neighbours(land.grid, land.raster.wrap);
  for (const cell of raised) {
    for (let k = 0; k <= 8; k++) {
      const own = k < 8 ? lattice.neighbour(cell, k) : cell;
      if (isPit(land, own)) works.fillWell(own, land.heights[cell] + freeboardM, patch);
    }
  }
}

/** A valley that does not hold its water is filled in again, unless it is `loose`. */
export async function cutCourse(
  works: Earthworks,
  waters: ExistingWater,
  kind: Course['kind'],
  laid: LaidCourse | Refusal,
  hold: 'strict' | 'banked' | 'loose' = 'strict',
): Promise<Course | Refusal> {
  if (typeof laid === 'string') return laid;
  const { land } = works;
  const path = laid.line.map(({ place }) => place);
  const patch = new Patch();
  await works.cut([laid.line], patch);
  if (hold === 'banked') embank(works, laid.line, patch);
  if (hold !== 'loose' && !holdsWater({ path }, land)) {
    works.undo(patch);
    return 'spills';
  }
  waters.addRiver(path);
  const handles = laid.controls.map(
    (place) =>
      [...land.toPoint(land.nearestCopy(place)), Math.max(land.heights[land.cellAround(place)], land.seaM)] as const,
  );
  return { kind, handles, path, patch };
}
