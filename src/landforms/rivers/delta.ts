/** A delta is a tree of arms that grow out over the sea, with a lobe of new land along each. */
import { cellAreaM2, type Rect } from '../../core/grid.ts';
import { clamp, mix } from '../../core/math.ts';
import { noise } from '../../core/noise.ts';
import type { Earthworks } from './earthworks.ts';
import type { ExistingWater } from './existing-water.ts';
import type { InletPath } from './inlet-path.ts';
import type { Land } from './land.ts';
import { angleOf, distance, lengthOf, type MetrePoint, spline, stations, toward } from './line.ts';
import { siltUp } from './silt.ts';
import type { CrossSection } from './valley-segments.ts';
import type { Delta } from './waterways.ts';

/** An arm is this many steps long, more or less. */
const STEPS = 14;
const SWERVES = [0, -0.25, 0.25, -0.55, 0.55, -0.9, 0.9];
const FORK_RADIANS = 0.52;
/** The height of the new land at the head, as a share of the relief, and a lobe's half-width there, of the length. */
const HEIGHT = 0.003;
const LOBE = 0.27;
/** Water that it cuts off silts up, unless that is larger than this share of its length squared. */
const LAGOON = 0.6;
/** An arm that turned further from the delta's heading would come back on the others. */
const MOST_TURN_RADIANS = 1.7;
/** The river falls this share as steeply over the new land as down its valley, and in all by at most so many heights. */
const FALL = 0.7;
const MOST_RISE = 5;

/** Each from the head to a tip. They steer for open water, and away from one another. */
function growArms(
  land: Land,
  head: MetrePoint,
  heading: number,
  lengthM: number,
  random: () => number,
): MetrePoint[][] {
  const stepM = lengthM / STEPS;
  const spacingM = Math.max(1.4 * stepM, 3 * land.cellM);
  const atSea = (place: MetrePoint): boolean =>
    land.isSea(land.cellAt(place)) && [-1, 1].every((side) => land.cellAt(place, 8 * side, 8 * side) >= 0);
  const arms = [{ path: [head], heading, bend: 0, own: 0, forkAt: 1 + 1.5 * random(), steps: STEPS, growing: true }];
  for (let step = 1; step <= 1.3 * STEPS; step++) {
    for (const arm of arms.filter(({ growing }) => growing)) {
      const tip = arm.path[arm.path.length - 1];
      const others = arms
        .filter((other) => other !== arm)
        .flatMap(({ path }) => path.filter((place) => !arm.path.includes(place)));
      const gapAt = (place: MetrePoint): number =>
        others.reduce((least, other) => Math.min(least, distance(place, other)), Infinity);
      arm.bend = 0.5 * arm.bend + 0.45 * (random() - 0.5);
      const meritOf = (swerve: number): number => {
        const ahead = [1, 2, 3.5, 5].map((steps) => toward(tip, arm.heading + swerve, steps * stepM));
        const open = ahead.filter(atSea).length + 2 * Number(atSea(ahead[0]));
        return open + 1.5 * Math.min(gapAt(ahead[1]) / (2 * spacingM), 1) - 2 * (swerve - arm.bend) ** 2;
      };
      arm.heading +=
        SWERVES.reduce((best, swerve) => (meritOf(swerve) > meritOf(best) ? swerve : best)) + 0.3 * arm.bend;
      const next = toward(tip, arm.heading, stepM);
      arm.growing =
        step <= arm.steps &&
        Math.abs(arm.heading - heading) < MOST_TURN_RADIANS &&
        (atSea(next) || step <= 2) &&
        (arm.own * stepM < 1.5 * spacingM || gapAt(next) > spacingM);
      if (!arm.growing) continue;
      arm.path.push(next);
      const wide = [-1, 1].every((side) => atSea(toward(next, arm.heading + side * FORK_RADIANS, 2.5 * stepM)));
      if (++arm.own < arm.forkAt || !wide || (arm.steps - step) * stepM < Math.max(3 * stepM, 5 * land.cellM)) continue;
      const lean = random() < 0.5 ? -1 : 1;
      const fresh = (): { own: number; forkAt: number } => ({
        own: 0,
        forkAt: Math.max(2, (3 * land.cellM) / stepM) + 2.5 * random(),
      });
      const steps = arm.steps * (0.85 + 0.25 * random());
      arms.push({ ...arm, ...fresh(), path: [...arm.path], heading: arm.heading + 1.4 * lean * FORK_RADIANS, steps });
      Object.assign(arm, fresh(), { heading: arm.heading - 0.7 * lean * FORK_RADIANS });
    }
  }
  return arms.filter(({ own, path }) => own >= 2 && path.length > STEPS / 2).map(({ path }) => path);
}

function windowAround(land: Land, places: readonly MetrePoint[], marginM: number): Rect {
  const { width, height } = land.grid;
  const corner = (most: (a: number, b: number) => number, way: number): number[] =>
    land
      .toPoint(places.reduce((a, b) => [most(a[0], b[0] + way * marginM), most(a[1], b[1] + way * marginM)]))
      .map((cells, axis) => clamp(Math.round(cells), 0, axis ? height : width));
  const [[x, y], [right, bottom]] = [corner(Math.min, -1), corner(Math.max, 1)];
  return { x, y, width: right - x, height: bottom - y };
}

/**
 * `trunk` is the last stretch of the river, down to its last dry place, and `wind` gives meanders to its way down the
 * inlet. Nothing is built if there is no room to fork.
 */
export async function buildDelta(
  works: Earthworks,
  waters: ExistingWater,
  trunk: readonly CrossSection[],
  { path: inlet, heading }: InletPath,
  lengthM: number,
  random: () => number,
  wind: (line: readonly MetrePoint[]) => MetrePoint[],
): Promise<Delta | undefined> {
  const { land } = works;
  const { seaM, leastDropM, cellM, grid } = land;
  const { bedM } = trunk[trunk.length - 1];
  const grown = growArms(land, inlet[inlet.length - 1], heading, lengthM, random);
  if (grown.length < 2) return undefined;
  const stepM = 0.4 * Math.min(...grid.cellSizeM);
  const wound = inlet.length > 1 ? spline(wind(spline(inlet, stepM)), stepM) : inlet;
  const arms = grown.map((arm) => [...wound.slice(0, -1), ...spline(arm, stepM)]);
  const inletM = lengthOf(wound);
  const longestM = Math.max(...arms.map((arm) => stations(arm)[arm.length - 1]));
  const heightM = Math.max(HEIGHT * land.scale.reliefM, 2000 * leastDropM);
  const valleySlope = (trunk[0].bedM - bedM) / (lengthOf(trunk.map(({ place }) => place)) || Infinity);
  const fall = Math.min(FALL * valleySlope, (MOST_RISE * heightM) / longestM);
  const lowM = seaM + leastDropM;
  const topM = Math.max(seaM + fall * longestM + 0.7 * heightM, Math.min(bedM, seaM + 2 * heightM) + heightM / 2);
  const slope = (5 * heightM) / (LOBE * lengthM);
  /** The stations of each line, from where it leaves those before it. */
  const along = (
    lines: readonly MetrePoint[][],
    at: (place: MetrePoint, share: number, spread: number) => Omit<CrossSection, 'place'>,
  ): CrossSection[][] =>
    lines.map((line, index) => {
      const parts = line.findIndex((place, i) => lines.slice(0, index).every((other) => `${other[i]}` !== `${place}`));
      const stationAt = (stationM: number, i: number): CrossSection => ({
        place: line[i],
        ...at(line[i], stationM / longestM, Math.max(stationM - inletM, 0) / (longestM - inletM)),
      });
      return stations(line)
        .map(stationAt)
        .slice(Math.max(parts - 1, 0));
    });
  const lobeAt = ([east, south]: MetrePoint, share: number): number =>
    LOBE *
    lengthM *
    (0.25 + 1.2 * (1 - Math.min(share, 1)) ** 1.5) *
    (0.85 + 0.6 * noise((5 * east) / lengthM, (5 * south) / lengthM, 3));
  await works.pile([
    ...along(arms, (place, share, spread) => ({
      bedM: mix(topM, seaM + 0.5 * heightM, share),
      floorM: lobeAt(place, spread),
      slope,
    })),
    // Shoals lie off the lobes.
    ...along(arms, () => ({ bedM: seaM - 1.5 * heightM, floorM: 0.2 * lengthM, slope: slope / 1.5 })),
  ]);

  const channels = arms.flatMap((arm) => {
    const [before, tip] = arm.slice(-2);
    const onward = spline([tip, toward(tip, angleOf(before, tip), 0.6 * lengthM + 3 * cellM)], stepM);
    const out = onward.findIndex((place) => land.isSea(land.cellAt(place)));
    return out < 0 ? [] : [[...arm, ...onward.slice(1, out + 4)]];
  });
  const bedAt = (share: number): number =>
    lowM + Math.max((bedM - lowM) * Math.exp(-4 * share), fall * longestM * (1 - share), 0);
  const bank = { floorM: 0.01 * lengthM, slope };
  await works.cut([trunk, ...along(channels, (_, share) => ({ ...bank, bedM: bedAt(share) }))]);
  const lagoonCells = (LAGOON * lengthM ** 2) / cellAreaM2(grid);
  siltUp(works, windowAround(land, [...arms.flat(), ...trunk.map(({ place }) => place)], 1.5 * lengthM), {
    topM,
    fall,
    lagoonCells,
    waters,
  });
  return channels;
}
