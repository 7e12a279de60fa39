/** The river tool: adds, moves and removes single rivers. A refusal throws, and says what to try. */
import { InputError } from '../../core/errors.ts';
import type { CellPoint } from '../../core/grid.ts';
import { growFrom, rulesOf } from './bay-rivers.ts';
import { findInlets, type Inlet } from './bays.ts';
import { Coast } from './coast.ts';
import { cutCourse, LEAST_LENGTH_CELLS, layCourse, type Refusal } from './course.ts';
import type { Earthworks } from './earthworks.ts';
import { ExistingWater } from './existing-water.ts';
import type { Land } from './land.ts';
import { leastDigging } from './least-digging.ts';
import { angleOf, distance, distanceToLine, lengthOf, type MetrePoint, simplifyLine, spline, toward } from './line.ts';
import { type Course, isSameCourse, type ShapingSettings, type Waterways } from './waterways.ts';
import { hasRoomForRiver } from './way-inland.ts';

/** A click finds a bay within this share of the map's side. */
const CLICK_REACH = 0.04;
/** A drawn river takes in the rivers that it crosses, and joins one only this near to its end. */
const JOINS_CELLS = 3;
/** Where its end runs along one, it joins that up to this share of its length sooner. */
const MOST_SHARED = 0.1;

/** Until it holds its water: whether its bed lies under all the ground around, and whether it has banks. */
const TRIES = [
  [false, 'banked'],
  [true, 'banked'],
] as const;
const WAY_ON_SIDE = 160;

const REASONS: Readonly<Record<Course['kind'], Readonly<Record<Refusal, string>>>> = {
  bay: {
    water: 'the land behind it is too thin, or water lies in the way',
    short: 'every course from it meets another river too soon',
    taken: 'every course from it keeps to a river that is there already',
    loop: 'every course from it doubles back',
    uphill: 'every course from it would have to climb to the river that it meets',
    cut: 'every course from it must cut deeper than the deepest cut allows',
    spills: 'every course from it spills over its bank',
  },
  drawn: {
    water: 'it lies all in water or along the edge of the map. Draw it over land',
    taken: 'it lies on a river that is there already. Draw it further from that one',
    short: `it meets the sea or the edge within ${LEAST_LENGTH_CELLS} cells. Start it further from them`,
    loop: 'it comes back on itself. Keep its bends apart',
    uphill: 'it passes through lower ground than the water that it ends in. Lead it downhill',
    cut: 'it must cut deeper than the deepest cut allows. Lead it round the hill, or allow a deeper cut',
    spills: 'it runs along a brink, and would spill over it. Keep it further from the edge',
  },
};

export function explain(refusal: Refusal, kind: Course['kind']): string {
  return REASONS[kind][refusal];
}

async function findRivers(works: Earthworks, { parameters, waterways }: ShapingSettings): Promise<ExistingWater> {
  const waters = await ExistingWater.snapshot(works, parameters, waterways.courses, true);
  for (const { points } of waters.tracedReaches) waters.addRiver(points.map((point) => works.land.toPlace(point)));
  for (const arm of waterways.deltas.flat()) waters.addRiver(arm);
  return waters;
}

function placesOf(land: Land, points: readonly CellPoint[]): MetrePoint[] {
  const { width, height } = land.grid;
  if (points.length === 0) throw new InputError('A river needs at least one place.');
  for (const [column, row] of points) {
    if (column >= -0.5 && column <= width - 0.5 && row >= -0.5 && row <= height - 0.5) continue;
    throw new InputError(
      `A river cannot pass ${column},${row}: columns run from 0 to ${width - 1}, and rows from 0 to ${height - 1}.`,
    );
  }
  const places: MetrePoint[] = [];
  for (const point of points) places.push(land.nearestCopy(land.toPlace(point), places.at(-1)));
  return places.filter((place, i) => i === 0 || distance(place, places[i - 1]) > 0);
}

function nearestInlet(coast: Coast, place: MetrePoint): Inlet {
  const gapTo = ({ head, mouth }: Inlet): number => distanceToLine(place, [head, mouth]) + 0.3 * distance(place, head);
  const near = findInlets(coast)
    .filter((inlet) => gapTo(inlet) <= CLICK_REACH * coast.land.scale.extentM + Math.sqrt(inlet.areaM2))
    .sort((a, b) => gapTo(a) - gapTo(b));
  const marked = near.filter((inlet) => hasRoomForRiver(coast, inlet));
  // A small bay may lie on the axis of a large one.
  const clicked = marked.find(({ head }) => distance(place, head) <= coast.land.cellM);
  if (near.length > 0) return clicked ?? marked[0] ?? near[0];
  throw new InputError(
    coast.land.boundary.sea
      ? 'There is no bay there. Choose a bay, or draw the river.'
      : 'This map has no sea, and so no bays. Give it a sea level, or draw the river.',
  );
}

/** For a line whose end drains back along it, or lies above ground that it has crossed: the way on that needs the least digging. */
function wayOnFrom(land: Land, controls: readonly MetrePoint[]): MetrePoint[] {
  const coarse = land.sampled(WAY_ON_SIDE);
  const line = spline(controls, 2 * coarse.cellM);
  const last = line[line.length - 1];
  const way = leastDigging(coarse, {
    starts: [land.nearestCopy(last)],
    levelM: Math.min(...line.map((place) => land.heightAt(place) || Infinity)),
    walkingM: 0.01 * land.scale.reliefM + land.leastDropM,
    seaLevelM: land.seaM,
    barred: (place) => distanceToLine(place, line) < Math.min(6 * coarse.cellM, 0.9 * distance(place, last)),
  }).map(({ place }) => place);
  if (way.length < 2) return [];
  const [before, end] = way.slice(-2);
  return [...simplifyLine(way, coarse.cellM).slice(1), toward(end, angleOf(before, end), 2 * coarse.cellM)];
}

/** How far along a line it reaches the water that it ends in. */
function lastMeetingM(land: Land, waters: ExistingWater, line: readonly MetrePoint[]): number {
  const dry = line.findLastIndex((own, i) => {
    const [place, left] = [land.nearestCopy(own), line.length - 1 - i];
    if (left < JOINS_CELLS || waters.lakeAt(place) !== undefined) return false;
    return left > MOST_SHARED * line.length || !waters.riverAt(place);
  });
  return Math.max(lengthOf(line.slice(0, dry + 1)), (LEAST_LENGTH_CELLS + 1) * land.cellM);
}

/** A river may be drawn from either end: it runs from the higher. */
async function cutDrawn(
  works: Earthworks,
  waters: ExistingWater,
  shapingSettings: ShapingSettings,
  kind: Course['kind'],
  places: readonly MetrePoint[],
): Promise<Course | Refusal> {
  const { land } = works;
  const backwards = land.heightAt(places[0]) < land.heightAt(places[places.length - 1]);
  const controls = backwards ? places.toReversed() : places;
  const rules = { ...rulesOf(works, shapingSettings.parameters), wanders: kind === 'bay' };
  const joinsFromM = lastMeetingM(land, waters, spline(controls, land.cellM));
  const cutAlong = async (through: readonly MetrePoint[]): Promise<Course | Refusal> => {
    let course: Course | Refusal = 'spills';
    for (const [sunken, hold] of TRIES)
      if (course === 'spills')
        course = await cutCourse(
          works,
          waters,
          kind,
          layCourse(works, waters, through, { ...rules, joinsFromM, sunken }),
          hold,
        );
    return course;
  };
  const course = await cutAlong(controls);
  if (course !== 'loop' && course !== 'uphill' && course !== 'spills') return course;
  const onward = await cutAlong([...controls, ...wayOnFrom(land, controls)]);
  if (typeof onward === 'string') return course;
  return { ...onward, handles: onward.handles.filter((_, i, all) => i < controls.length || i === all.length - 1) };
}

function accepted(course: Course | Refusal): Course {
  if (typeof course !== 'string') return course;
  throw new InputError(`That river cannot be made: ${explain(course, 'drawn')}.`);
}

/** Through the points, or from the bay nearest to a single one. */
export async function addRiver(
  works: Earthworks,
  shapingSettings: ShapingSettings,
  points: readonly CellPoint[],
): Promise<Waterways> {
  const { waterways } = shapingSettings;
  const places = placesOf(works.land, points);
  const withCourse = (course: Course): Waterways => ({ ...waterways, courses: [...waterways.courses, course] });
  if (places.length > 1)
    return withCourse(
      accepted(await cutDrawn(works, await findRivers(works, shapingSettings), shapingSettings, 'drawn', places)),
    );

  const coast = new Coast(works.land);
  const inlet = nearestInlet(coast, places[0]);
  const course = await growFrom(works, await findRivers(works, shapingSettings), { ...shapingSettings, coast }, inlet);
  if (typeof course !== 'string') return withCourse(course);
  throw new InputError(`That bay takes no river: ${explain(course, 'bay')}.`);
}

/**
 * Puts back what a river cut, and lays it through other points, or with none leaves it out. Later rivers that touch it
 * are laid again after it, and any of them that the rules now refuse is left out too.
 */
export async function moveRiver(
  works: Earthworks,
  shapingSettings: ShapingSettings,
  chosen: Course,
  points?: readonly CellPoint[],
): Promise<Waterways> {
  const { courses: before, deltas } = shapingSettings.waterways;
  const moved = before.find((course) => isSameCourse(course, chosen));
  if (!moved) throw new InputError('That river is no longer on the map.');
  const places = points && placesOf(works.land, points);
  const lifted = [moved];
  for (const later of before.slice(before.indexOf(moved) + 1)) {
    if (lifted.some(({ patch }) => patch.overlaps(later.patch))) lifted.push(later);
  }
  for (const { patch } of lifted.toReversed()) works.undo(patch);
  const courses = before.filter((course) => !lifted.includes(course));
  if (!places && lifted.length === 1) return { ...shapingSettings.waterways, courses };

  const waters = await findRivers(works, { ...shapingSettings, waterways: { courses, deltas } });
  if (places) courses.push(accepted(await cutDrawn(works, waters, shapingSettings, moved.kind, places)));
  for (const { kind, handles } of lifted.slice(1)) {
    const course = await cutDrawn(
      works,
      waters,
      shapingSettings,
      kind,
      placesOf(
        works.land,
        handles.map(([x, y]) => [x, y]),
      ),
    );
    if (typeof course !== 'string') courses.push(course);
  }
  return { ...shapingSettings.waterways, courses };
}
