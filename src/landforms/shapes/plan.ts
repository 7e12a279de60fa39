/** Turns a shape into the lines that the pass `mould` follows. */
import type { Grid } from '../../core/grid.ts';
import { clamp, mix } from '../../core/math.ts';
import { fractal } from '../../core/noise.ts';
import { between, distance, type MetrePoint, spline, stations } from '../rivers/line.ts';
import { MOULDS, type MouldUniforms } from './mould.ts';
import type { ShapeKind } from './parameters.ts';

export interface Shape {
  readonly kind: ShapeKind;
  readonly points: readonly MetrePoint[];
  /** For each point of a path. One that is missing follows the ground. */
  readonly heightsM: readonly (number | undefined)[];
  readonly levelM?: number;
  readonly widthM?: number;
  readonly floorPercent?: number;
  readonly ravinesPercent?: number;
  readonly depthM?: number;
  readonly maxGradePercent?: number;
}

export interface Mould {
  readonly line: readonly MetrePoint[];
  readonly levelsM: readonly number[];
  readonly p: Omit<MouldUniforms, 'west' | 'cellSizeM' | 'points' | 'seaLevel'>;
}

export type GroundAt = (place: MetrePoint) => number;

/** A line has about this many points at most, and never more than a texture's row holds. */
const MOST_POINTS = 2000;
/** A drawn ridge stands this share of its width above the ground, and a valley lies the other below it. */
const [RIDGE_RISE, VALLEY_DEPTH] = [0.16, 0.08];
const MOST_RISE_M = 3000;
const SIDE_SLOPE = 0.5;

const PLAIN: Mould['p'] = {
  kind: MOULDS.LINE_MOULD,
  floorM: 0,
  crossSlope: 0,
  sideM: [1, 1],
  slope: SIDE_SLOPE,
  sharpness: 0.5,
  ravines: 0,
  waveM: 1,
  wanderM: 0,
  lobeM: 0,
  depthM: 0,
  shelfM: 1,
  freeboardM: 1,
  seed: 7,
};

export function isOutline(kind: string): boolean {
  return kind === 'plateau' || kind === 'lake';
}

function areaOf(outline: readonly MetrePoint[]): number {
  const [[x, y]] = outline;
  const twice = outline.reduce((sum, a, i) => {
    const b = outline[(i + 1) % outline.length];
    return sum + (a[0] - x) * (b[1] - y) - (b[0] - x) * (a[1] - y);
  }, 0);
  return Math.abs(twice) / 2;
}

/** Closed, with its corners rounded. */
function rounded(outline: readonly MetrePoint[]): MetrePoint[] {
  let ring = [...outline];
  for (const cut of [0.15, 0.25])
    ring = ring.flatMap((a, i, all) => [cut, 1 - cut].map((share) => between(a, all[(i + 1) % all.length], share)));
  return [...ring, ring[0]];
}

/** The line that a shape follows, with points about `stepM` apart where it is a path. */
export function lineOf({ kind, points }: Pick<Shape, 'kind' | 'points'>, stepM: number): MetrePoint[] {
  if (kind === 'lake') return rounded(points);
  if (kind === 'plateau') return [...points, points[0]];
  return spline(points, Math.max(stepM, (1.2 * (stations(points).at(-1) ?? 0)) / MOST_POINTS));
}

/** The same shape with every height stated. A road's stay open, since it follows the ground between its points too. */
export function withHeights(shape: Shape, groundAt: GroundAt): Shape {
  const { kind, points, heightsM, widthM = 0 } = shape;
  const grounds = points.map(groundAt);
  if (kind === 'road') return shape;
  const meanM = grounds.reduce((a, b) => a + b) / grounds.length;
  if (kind === 'lake') return { ...shape, levelM: shape.levelM ?? mix(Math.min(...grounds), meanM, 0.3) };
  if (kind === 'plateau') return { ...shape, levelM: shape.levelM ?? meanM };
  const along = stations(points).map((metres, _, all) => metres / all[all.length - 1]);
  const riseM = Math.min(widthM * (kind === 'ridge' ? RIDGE_RISE : VALLEY_DEPTH), MOST_RISE_M);
  if (kind === 'ridge') {
    const topM = Math.max(...lineOf(shape, widthM / 12).map(groundAt));
    const crestAt = (i: number): number => mix(grounds[i], topM, 0.5) + riseM * (0.6 + 1.6 * along[i] * (1 - along[i]));
    return { ...shape, heightsM: heightsM.map((own, i) => own ?? crestAt(i)) };
  }
  // A valley falls all the way from its higher end.
  const order = grounds[0] >= grounds[grounds.length - 1] ? [...points.keys()] : [...points.keys()].reverse();
  const floors = [...heightsM];
  for (const [rank, i] of order.entries()) {
    const above = order[rank - 1];
    const fallenM = rank ? (floors[above] as number) - 0.005 * distance(points[above], points[i]) : Infinity;
    floors[i] ??= Math.min(grounds[i] - riseM, fallenM);
  }
  return { ...shape, heightsM: floors };
}

/** The stated heights where the line passes their points, and NaN elsewhere. */
function statedOn(line: readonly MetrePoint[], { points, heightsM }: Shape): number[] {
  let next = 0;
  return line.map((place) => (distance(place, points[next] ?? [NaN, NaN]) === 0 ? (heightsM[next++] ?? NaN) : NaN));
}

function interpolated(stated: readonly number[], along: readonly number[]): number[] {
  const known = [...stated.keys()].filter((i) => !Number.isNaN(stated[i]));
  let span = 0;
  return stated.map((_, i) => {
    if (i > known[span + 1]) span++;
    const [a, b] = [known[span], known[span + 1]];
    return mix(stated[a], stated[b], (along[i] - along[a]) / (along[b] - along[a]));
  });
}

/** Halfway between the most that must be cut and the most that must be banked, and through stated heights if it can. */
function graded(
  grounds: readonly number[],
  stated: readonly number[],
  along: readonly number[],
  grade: number,
): number[] {
  const envelope = (heights: readonly number[], way: 1 | -1): number[] => {
    const own = heights.map((heightM) => (Number.isNaN(heightM) ? Infinity : way * heightM));
    for (let i = 1; i < own.length; i++) own[i] = Math.min(own[i], own[i - 1] + grade * (along[i] - along[i - 1]));
    for (let i = own.length - 2; i >= 0; i--) own[i] = Math.min(own[i], own[i + 1] + grade * (along[i + 1] - along[i]));
    return own.map((heightM) => way * heightM);
  };
  const [cut, banked, most, least] = [grounds, stated].flatMap((own) => [envelope(own, 1), envelope(own, -1)]);
  return cut.map((own, i) => clamp((own + banked[i]) / 2, Math.min(least[i], most[i]), Math.max(least[i], most[i])));
}

function roadOf(shape: Shape, cellM: number, groundAt: GroundAt): Mould {
  const { widthM = 0, maxGradePercent = 0 } = shape;
  const floorM = Math.max(widthM / 2, 0.75 * cellM);
  const line = lineOf(shape, 3 * floorM);
  const grounds = line.map(groundAt);
  // The inside of a bend is steeper than the middle.
  const levelsM = graded(grounds, statedOn(line, shape), stations(line), (0.97 * maxGradePercent) / 100);
  const deepestM = Math.max(...levelsM.map((levelM, i) => Math.abs(levelM - grounds[i])));
  return { line, levelsM, p: { ...PLAIN, floorM, sideM: [floorM, 6 * floorM + 3 * deepestM], waveM: 20 * floorM } };
}

/** The shape must have its heights. */
export function mouldOf(shape: Shape, grid: Grid, groundAt: GroundAt): Mould {
  const { kind, points, widthM = 0, levelM = 0, depthM = 0, floorPercent = 0, ravinesPercent = 0 } = shape;
  const cellM = Math.max(...grid.cellSizeM);
  if (kind === 'road') return roadOf(shape, cellM, groundAt);
  const line = lineOf(shape, widthM / (kind === 'ridge' ? 25 : 12));
  const ravines = 0.01 * ravinesPercent;
  if (isOutline(kind)) {
    const sizeM = Math.max(Math.sqrt(areaOf(points)), cellM);
    const climbM = Math.max(...line.map((place) => Math.abs(groundAt(place) - levelM)));
    const sideM = clamp(climbM / SIDE_SLOPE, 0.15 * sizeM, 1.2 * sizeM);
    const shared = {
      ...PLAIN,
      ravines,
      sideM: [0.15 * sizeM, 1.3 * sideM + 0.15 * sizeM],
      waveM: 0.3 * sideM + 0.35 * sizeM,
    };
    const lake = {
      floorM: Math.max(0.04 * sizeM, 2.5 * cellM),
      freeboardM: 0.004 * sizeM,
      shelfM: 0.25 * sizeM,
      depthM,
    };
    const p =
      kind === 'lake'
        ? { ...shared, ...lake, kind: MOULDS.LAKE_MOULD, sharpness: 0.3, wanderM: 0.07 * sizeM }
        : {
            ...shared,
            kind: MOULDS.PLATEAU_MOULD,
            floorM: cellM,
            wanderM: 0.15 * sizeM,
            lobeM: 0.06 * ravines * sizeM,
            freeboardM: 0.03 * sizeM,
          };
    return { line, levelsM: line.map(() => levelM), p };
  }
  const [along, stated] = [stations(line), statedOn(line, shape)];
  const levelsM = interpolated(stated, along);
  const sideM = (widthM / 2) * (1 - floorPercent / 100);
  // Between the stated points a line bends from one spur to the next, and a crest has peaks and saddles.
  const knots = along.filter((_, i) => !Number.isNaN(stated[i]));
  const free = along.map((own) => Math.min(...knots.map((knot) => Math.abs(knot - own) / (0.15 * widthM)), 1));
  const swell = (i: number, waves: number, seed: number): number =>
    ravines * free[i] * fractal((waves * along[i]) / widthM, 0.4, 3, 0.55, seed);
  const bent = (reachM: number, waves: number): MetrePoint[] =>
    line.map(([x, y], i) => [x + reachM * swell(i, waves, 1), y + reachM * swell(i, waves, 5)]);
  if (kind === 'valley') {
    const halfM = widthM / 2 - sideM;
    const floor = {
      floorM: 0.45 * halfM,
      wanderM: 0.8 * halfM,
      lobeM: 0.4 * ravines * sideM,
      freeboardM: 0.05 * widthM,
    };
    const p = {
      ...PLAIN,
      ...floor,
      ravines,
      crossSlope: 0.04,
      sideM: [0.85 * sideM, widthM - 1.7 * halfM],
      sharpness: 0.15,
      waveM: 0.6 * widthM,
    };
    return { line: bent(0.7 * halfM, 1.2), levelsM, p };
  }
  return {
    line: bent(0.06 * widthM, 3.5),
    levelsM: levelsM.map((own, i) => own + 0.13 * Math.max(own - groundAt(line[i]), 0) * swell(i, 3.5, 9)),
    p: { ...PLAIN, ravines, sideM: [sideM, 1.4 * sideM], sharpness: 0.75, waveM: 0.42 * widthM },
  };
}

/** What drains a valley whose floor ends below the ground around it. */
export function gorgeOf({ levelsM, p }: Mould, path: readonly MetrePoint[], grid: Grid): Mould {
  const line = spline(path, Math.max(p.sideM[0] / 4, (stations(path).at(-1) ?? 0) / 500));
  const lowestM = Math.min(levelsM[0], levelsM[levelsM.length - 1]);
  const floorM = Math.max(0.3 * p.floorM, 0.8 * Math.max(...grid.cellSizeM));
  const narrow = {
    kind: MOULDS.CHANNEL_MOULD,
    floorM,
    wanderM: 0.3 * p.wanderM,
    lobeM: 0.3 * p.lobeM,
    sideM: [0.3 * p.sideM[0], p.sideM[1]],
  };
  return { line, levelsM: stations(line).map((metres) => lowestM - 0.003 * metres), p: { ...p, ...narrow } };
}

/** The stream that keeps a lake at its level. It falls only beyond the dam. */
export function outletOf(lake: Mould, path: readonly MetrePoint[], grid: Grid, groundAt: GroundAt): Mould {
  const floorM = Math.max(0.2 * lake.p.floorM, 0.8 * Math.max(...grid.cellSizeM));
  const line = spline(path, Math.max(4 * floorM, (stations(path).at(-1) ?? 0) / 500));
  const sillM = distance(path[0], path[1]) + lake.p.floorM + lake.p.wanderM;
  const levelsM = stations(line).map((metres) => lake.levelsM[0] - 0.002 * Math.max(metres - sillM, 0));
  const deepestM = Math.max(...line.map((place, i) => groundAt(place) - levelsM[i]), 0);
  const sideM = [2 * floorM, 4 * floorM + 2 * deepestM];
  const p = { ...PLAIN, kind: MOULDS.CHANNEL_MOULD, floorM, sideM, ravines: lake.p.ravines, waveM: 0.5 * sideM[1] };
  return { line, levelsM, p };
}
