/** Turns the line of a valley or a bank into the strokes that the pass `rivers/valley` takes. */
import { mix } from '../../core/math.ts';
import type { Land } from './land.ts';
import { between, distance, type MetrePoint, nearestShare, simplify, toward } from './line.ts';
import type { BoundedBlock } from './tiles.ts';
import { fading, rise, type Trough } from './valley.ts';

/** As shares of the map's side. */
const STEEPENING = 1 / 70;
const SPURS = 1 / 110;
const KEPT = 0.42;
/** With what is kept of the ground, a side that starts steeper would be a wall. */
const STEEPEST_SIDE = 0.42;
/** A stroke may stray this many cells from the line that it stands for. */
const STRAY_CELLS = 0.12;
/** A stroke reaches this many times as far as its trough would in level ground. */
const REACH = 2.6;
/** A bank runs down until it meets the ground, however deep that lies. */
const UNLIMITED_M = 1e9;

/** A point on the line of a valley or a bank. */
export interface CrossSection {
  readonly place: MetrePoint;
  readonly bedM: number;
  /** The half-width of the floor. */
  readonly floorM: number;
  /** Of the sides, where they start. A valley's are made as steep as the hillsides beside it. */
  readonly slope: number;
}

/** The words of `STROKES`, with the ends as places. */
export type ValleySegment = readonly number[];

function coreM({ grid, cellM }: Land): number {
  return 0.53 * Math.hypot(...grid.cellSizeM) + STRAY_CELLS * cellM;
}

export function troughOf(land: Land, way: 1 | -1): Trough {
  const { grid, scale, cellM } = land;
  return {
    cellSizeM: grid.cellSizeM,
    coreM: coreM(land),
    steepeningM: Math.max(STEEPENING * scale.extentM, 5 * cellM),
    spurM: Math.max(SPURS * scale.extentM, 5 * cellM),
    way,
    kept: way > 0 ? KEPT : 0,
  };
}

/** The most that a cell in the core around a place stands above a bed. */
export function coreDepthM(land: Land, place: MetrePoint, bedM: number): number {
  const reachM = coreM(land) + 0.4 * land.cellM;
  const [columns, rows] = land.grid.cellSizeM.map((side) => Math.ceil(reachM / side - 0.5));
  let most = 0;
  for (let y = -rows; y <= rows; y++) {
    for (let x = -columns; x <= columns; x++) {
      const cell = land.cellAround(place, x, y);
      const depthM = land.heights[cell] - bedM;
      if (depthM > most && distance(land.nearestCopy(land.centreOf(cell), place), place) <= reachM) most = depthM;
    }
  }
  return most;
}

function sideSlope(land: Land, { place, floorM, slope: least }: Omit<CrossSection, 'bedM'>, p: Trough): number {
  const hereM = Math.max(land.heightAt(place), land.seaM);
  let slope = Math.max(least, 1e-6);
  for (let ring = 0; ring < 3; ring++) {
    const awayM = p.coreM + floorM + 0.25 * p.steepeningM * 1.8 ** ring;
    let highestM = hereM;
    for (let k = 0; k < 8; k++) {
      highestM = Math.max(land.heightAt(toward(place, (k * Math.PI) / 4 + ring, awayM)) || hereM, highestM);
    }
    while (rise(p, awayM, floorM, slope, 0) < 1.2 * (highestM - hereM)) slope *= 1.1;
  }
  return Math.min(slope, STEEPEST_SIDE);
}

function strokeOf(land: Land, a: CrossSection, b: CrossSection, p: Trough): ValleySegment {
  const middle = {
    place: between(a.place, b.place, 0.5),
    floorM: (a.floorM + b.floorM) / 2,
    slope: (a.slope + b.slope) / 2,
  };
  const line = [...a.place, ...b.place, a.bedM, b.bedM, middle.floorM];
  if (p.way < 0) return [...line, middle.slope, UNLIMITED_M, UNLIMITED_M];
  const slope = sideSlope(land, middle, p);
  const samples = Math.ceil(distance(a.place, b.place) / (0.7 * land.cellM)) || 1;
  let mostM = 0;
  for (let i = 0; i <= samples; i++) {
    const bedM = mix(a.bedM, b.bedM, Math.min((i + 1) / samples, 1));
    mostM = Math.max(mostM, coreDepthM(land, between(a.place, b.place, i / samples), bedM));
  }
  let reachM = p.coreM + middle.floorM + land.cellM;
  while (rise(p, reachM, middle.floorM, slope, 0) < mostM) reachM *= 1.15;
  return [...line, slope, mostM, REACH * reachM];
}

export function valleySegmentsOf(land: Land, line: readonly CrossSection[], p: Trough): ValleySegment[] {
  const { cellM, leastDropM } = land;
  const kept = simplify(line.length, (point, first, last) => {
    const [own, a, b] = [line[point], line[first], line[last]];
    const along = nearestShare(own.place, a.place, b.place);
    const fallM = Math.abs(a.bedM - b.bedM) / (last - first);
    // No water has to find its way along a bank, so that may be far rougher.
    const slackM = p.way < 0 ? 0.08 * own.floorM : 0;
    return Math.max(
      distance(own.place, between(a.place, b.place, along)) / (STRAY_CELLS * cellM + slackM),
      Math.abs(own.bedM - mix(a.bedM, b.bedM, along)) / (0.5 * fallM + leastDropM + 0.1 * slackM * own.slope),
      Math.abs(own.floorM - a.floorM) / (0.4 * cellM + 0.1 * own.floorM),
      // Short enough for one slope to suit, and parted near the middle.
      (distance(a.place, b.place) / p.steepeningM) * (2 - Math.abs(along - 0.5)),
    );
  });
  return kept.slice(1).map((last, i) => strokeOf(land, line[kept[i]], line[last], p));
}

/** Those that can move the ground of a square, and are not outdone all over it by another. */
export function strokesOver(
  strokes: readonly ValleySegment[],
  { x, y, side, lowM, highM }: BoundedBlock,
  p: Trough,
): ValleySegment[] {
  const centre: MetrePoint = [(x + side / 2) * p.cellSizeM[0], (y + side / 2) * p.cellSizeM[1]];
  const radiusM = ((side - 1) / 2) * Math.hypot(p.cellSizeM[0], p.cellSizeM[1]);
  const topM = p.way > 0 ? highM : -lowM;
  const lowest = new Float64Array(strokes.length).fill(Infinity);
  let ceilingM = topM;
  for (let i = 0; i < strokes.length; i++) {
    const [x0, y0, x1, y1, bed0, bed1, floorM, slope, mostM, reachM] = strokes[i];
    const along = nearestShare(centre, [x0, y0], [x1, y1]);
    const awayM = Math.sqrt((mix(x0, x1, along) - centre[0]) ** 2 + (mix(y0, y1, along) - centre[1]) ** 2);
    if (awayM - radiusM >= reachM) continue;
    lowest[i] = Math.min(p.way * bed0, p.way * bed1) + rise(p, awayM - radiusM, floorM, slope, -1);
    const highest = Math.max(p.way * bed0, p.way * bed1) + rise(p, awayM + radiusM, floorM, slope, 1);
    const left = highest + p.kept * Math.max(topM - highest, 0);
    ceilingM = Math.min(ceilingM, Math.max(left, topM - mostM * fading(awayM + radiusM, reachM)));
  }
  return strokes.filter((_, i) => lowest[i] <= ceilingM && lowest[i] < topM);
}
