/**
 * Grows rivers inland from bays, with no simulation. A try takes a seeded length along the bay's axis, turns until its
 * source is on land, and twists Bézier curves between the two. The curves are then nudged towards the least cutting.
 * They are sought on a small outline of the map, so a world has the same ones at any size, and judged on the map itself.
 */
import { hash, randomStream } from '../../core/hash.ts';
import { clamp, radians } from '../../core/math.ts';
import type { Inlet } from './bays.ts';
import type { Coast } from './coast.ts';
import { type CourseRules, cutCourse, LEAST_LENGTH_CELLS, layCourse, type Refusal } from './course.ts';
import type { Earthworks } from './earthworks.ts';
import type { ExistingWater } from './existing-water.ts';
import type { Land } from './land.ts';
import { distance, type MetrePoint, spline, toward } from './line.ts';
import { GENTLE_CUT_PERCENT, type ShapingParameters } from './parameters.ts';
import type { Course } from './waterways.ts';
import { waysInland } from './way-inland.ts';

const TURNS_DEG = [0, 18, -18, 36, -36, 55, -55];
/** Each try is this much shorter than the one before, down to a share of the map's side. */
const SHORTENING = 0.78;
const LEAST_LENGTH = 0.03;
const SOURCES_A_TRY = 2;
const NUDGES = 90;
/** A nudge must save this much, or on smooth ground every curve would end up straight. */
const LEAST_SAVING = 0.003;
/** Every bay is tried at every length within the first of these costs before any is within the next. */
const BUDGETS = [0.17, 0.3, Infinity];
/** Controls lie this share of the map's side apart, and each at most so many spacings to the side of the last. */
const SPACING = 0.014;
const MOST_TWIST = 1.1;
/** Two mouths keep this share of the map's side apart. */
const MOUTH_GAP = 0.035;
const WAYS_TRIED = 60;

interface Curve {
  readonly controls: MetrePoint[];
  readonly cost: number;
}

export interface BaySearch {
  readonly coast: Coast;
  readonly parameters: ShapingParameters;
  readonly seed: number;
  /** False leaves a valley that does not hold its water, as a dry one. */
  readonly strict?: boolean;
  /** Every bay is tried within this cut before any is within the deepest. */
  readonly firstCutPercent?: number;
}

/** The way inland from a bay's head: as near to its axis as gives dry, low ground. */
function mouthAngle({ land }: Coast, { head, axis }: Inlet): number {
  const reachM = Math.max(0.5 * SPACING * land.scale.extentM, 2 * land.cellM);
  const costOf = (turnDeg: number): number =>
    [0.7, 1.3, 2].reduce((sum, share) => {
      const place = toward(head, axis + Math.PI + radians(turnDeg), share * reachM);
      const riseM = land.isDry(land.cellAt(place)) ? land.heightAt(place) - land.seaM || 0 : land.scale.reliefM;
      return sum + riseM + land.gentleSlope * reachM * radians(turnDeg) ** 2;
    }, 0);
  return axis + Math.PI + radians(TURNS_DEG.reduce((best, turn) => (costOf(turn) < costOf(best) ? turn : best)));
}

/** How much must be cut along a curve, as a share of its fall, and more if it hugs the coast. Infinite if it touches water. */
function costOf(coast: Coast, controls: readonly MetrePoint[]): number {
  const { land } = coast;
  const besideM = Math.max(0.004 * land.scale.extentM, 1.5 * land.cellM);
  const path = spline(controls, 1.2 * besideM);
  const head = controls[controls.length - 1];
  let [bedM, sum, deepest] = [Infinity, 0, 0];
  for (let i = 0; i < path.length - 1; i++) {
    const [place, next] = [path[i], path[i + 1]];
    const scale = besideM / distance(place, next);
    const [east, south] = [scale * (place[1] - next[1]), scale * (next[0] - place[0])];
    const hereM = land.heightAt(place);
    const lowM = Math.min(
      hereM,
      land.heightAt([place[0] + east, place[1] + south]),
      land.heightAt([place[0] - east, place[1] - south]),
    );
    if (distance(place, head) < 2.5 * besideM) continue;
    if (!(lowM > land.seaM) || land.cellAt(place) < 0) return Infinity;
    bedM = Math.min(bedM, lowM);
    sum += hereM - bedM;
    deepest = Math.max(deepest, hereM - bedM);
  }
  const inland = coast.inlandM(path[0]) / distance(path[0], head);
  return (sum / path.length + 0.3 * deepest) / (land.heightAt(path[0]) - land.seaM) + 0.4 * Math.max(0.5 - inland, 0);
}

/** The curves of one try, each from its source to out in the bay, the cheapest first. */
function curvesFrom({ coast, seed }: BaySearch, inlet: Inlet, wantedM: number, attempt: number): Curve[] {
  const { land } = coast;
  const { head } = inlet;
  const random = randomStream(hash(land.cellAt(head), attempt, seed), 1);
  const inland = mouthAngle(coast, inlet);
  const lengthM = wantedM * (0.85 + 0.3 * random());
  const count = clamp(Math.round(lengthM / Math.max(SPACING * land.scale.extentM, 4 * land.cellM)), 3, 12);
  const spacingM = lengthM / count;
  const controlsOf = (angle: number, sides: readonly number[]): MetrePoint[] => [
    ...sides
      .map((side, i) => toward(toward(head, angle, (i + 1) * spacingM), angle + Math.PI / 2, side * spacingM))
      .reverse(),
    head,
  ];
  const fits = (sides: readonly number[]): boolean =>
    sides.every((side, i) => Math.abs(side - (sides[i - 1] ?? 0)) <= MOST_TWIST);

  const starts = TURNS_DEG.flatMap((turnDeg) => {
    const angle = inland + radians(turnDeg);
    if (!land.isDry(land.cellAt(toward(head, angle, lengthM)))) return [];
    const [way, pace] = [random() < 0.5 ? -1 : 1, 1.5 + 0.9 * random()];
    const sides = Array.from({ length: count }, (_, i) =>
      i === 0
        ? -0.7 * Math.sin(radians(turnDeg))
        : way * (0.2 + 0.3 * random()) * Math.sin(pace * i) + 0.2 * (random() - 0.5),
    );
    return { angle, sides, cost: costOf(coast, controlsOf(angle, sides)) };
  });
  const byCost = (a: { cost: number }, b: { cost: number }): number =>
    Number(a.cost > b.cost) - Number(a.cost < b.cost);
  const chosen = starts.sort(byCost).slice(0, SOURCES_A_TRY);
  for (const start of chosen) {
    for (let nudge = 0; nudge < NUDGES; nudge++) {
      const [at, by, onward] = [
        Math.floor(random() * count),
        (random() - 0.5) * (1.6 - nudge / NUDGES),
        random() < 0.4,
      ];
      const sides = start.sides.map((side, i) => side + (i === at || (onward && i > at) ? by : 0));
      const cost = fits(sides) ? costOf(coast, controlsOf(start.angle, sides)) : Infinity;
      if (cost < start.cost - LEAST_SAVING) Object.assign(start, { sides, cost });
    }
  }
  const offshore = toward(head, inland, -2.5 * land.cellM);
  return chosen
    .filter(({ cost }) => cost < Infinity)
    .sort(byCost)
    .map(({ angle, sides, cost }) => ({ controls: [...controlsOf(angle, sides), offshore], cost }));
}

export function rulesOf({ land }: Earthworks, { maxCutPercent }: ShapingParameters): CourseRules {
  const { reliefM, extentM } = land.scale;
  // Even level ground must allow a channel.
  const maxCutM = (maxCutPercent / 100) * Math.max(reliefM, Math.min(0.002 * extentM, 10));
  return { maxCutM, leastLengthM: 0, lakeAreaM2: Math.max(extentM ** 2 / 5000, 30 * land.cellM ** 2) };
}

function bayReachM({ scale, cellM }: Land): number {
  return Math.max(0.02 * scale.extentM, 6 * cellM);
}

export interface GrownRivers {
  readonly courses: Course[];
  /** The bays that were tried at every length in vain, each with what stopped its last curve. */
  readonly refused: Map<Inlet, Refusal>;
}

/** Grows up to `count` rivers from these bays. Those that need little cutting come first, and then the long ones. */
export async function growBayRivers(
  works: Earthworks,
  waters: ExistingWater,
  search: BaySearch,
  inlets: readonly Inlet[],
  count: number,
): Promise<GrownRivers> {
  const { parameters, firstCutPercent = GENTLE_CUT_PERCENT } = search;
  const maxCutPercent = Math.min(parameters.maxCutPercent, firstCutPercent);
  const first = await growWithin(
    works,
    waters,
    { ...search, parameters: { ...parameters, maxCutPercent } },
    inlets,
    count,
  );
  if (maxCutPercent === parameters.maxCutPercent) return first;
  const deeper = await growWithin(works, waters, search, [...first.refused.keys()], count - first.courses.length);
  return { ...deeper, courses: [...first.courses, ...deeper.courses] };
}

async function growWithin(
  works: Earthworks,
  waters: ExistingWater,
  search: BaySearch,
  inlets: readonly Inlet[],
  count: number,
): Promise<GrownRivers> {
  const { land } = search.coast;
  const { extentM } = land.scale;
  const leastM = Math.max(LEAST_LENGTH * extentM, 1.3 * LEAST_LENGTH_CELLS * land.cellM);
  const bayM = bayReachM(land);
  const courses: Course[] = [];
  const refused = new Map<Inlet, Refusal>(inlets.map((inlet) => [inlet, 'water']));
  const lengths = [Math.max((search.parameters.bayRiverLengthPercent / 100) * extentM, leastM)];
  while (SHORTENING * lengths[lengths.length - 1] >= leastM) lengths.push(SHORTENING * lengths[lengths.length - 1]);
  const untried = lengths.map(() => new Map<Inlet, Curve[]>());
  for (const [budget, attempt] of BUDGETS.flatMap((own) => lengths.map((_, index) => [own, index]))) {
    const rules = {
      ...rulesOf(works, search.parameters),
      leastLengthM: 0.6 * lengths[attempt],
      wanders: true,
      bayM,
      choosy: budget < Infinity,
    };
    for (const inlet of refused.keys()) {
      if (courses.length >= count) break;
      await works.scheduler.pause(works.signal);
      const curves = untried[attempt].get(inlet) ?? curvesFrom(search, inlet, lengths[attempt], attempt);
      untried[attempt].set(
        inlet,
        curves.filter(({ cost }) => cost > budget),
      );
      for (const { controls } of curves.filter(({ cost }) => cost <= budget)) {
        const laid = layCourse(works, waters, controls, rules);
        const course = await cutCourse(works, waters, 'bay', laid, search.strict === false ? 'loose' : 'strict');
        if (typeof course === 'string') {
          refused.set(inlet, course);
          continue;
        }
        courses.push(course);
        for (const other of refused.keys())
          if (distance(other.head, inlet.head) < MOUTH_GAP * extentM) refused.delete(other);
        break;
      }
    }
  }
  return { courses, refused: courses.length >= count ? new Map() : refused };
}

/** Grows a river from a bay that was chosen. If no curve suits, it takes any way over dry land, and crosses what is in it. */
export async function growFrom(
  works: Earthworks,
  waters: ExistingWater,
  search: BaySearch,
  inlet: Inlet,
): Promise<Course | Refusal> {
  const { courses } = await growBayRivers(works, waters, search, [inlet], 1);
  if (courses.length > 0) return courses[0];
  const { coast, parameters } = search;
  const wantedM = (parameters.bayRiverLengthPercent / 100) * coast.land.scale.extentM;
  const ways = [...waysInland(coast, inlet, wantedM, waters)].sort(
    (a, b) => a.cost / a.lengthM ** 1.5 - b.cost / b.lengthM ** 1.5,
  );
  const rules = { ...rulesOf(works, parameters), bayM: bayReachM(coast.land), joinsFromM: Infinity };
  let refusal: Refusal = 'water';
  for (const [index, way] of ways.filter((_, i) => i % Math.ceil(ways.length / WAYS_TRIED) === 0).entries()) {
    await works.scheduler.pause(works.signal);
    const laid = layCourse(works, waters, way.controls(), {
      ...rules,
      wanders: index % 2 === 0,
      sunken: index % 4 === 3,
    });
    const course = await cutCourse(works, waters, 'bay', laid);
    if (typeof course !== 'string') return course;
    refusal = course;
  }
  return refusal;
}
