/** Holds the ground along a map's streams to their levels, so that they run on unbroken, and gives the wide ones a bed. */
import { meanCellSizeM } from '../../core/grid.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { yieldIfDue } from '../../core/time-slicer.ts';
import type { Window } from './lattice.ts';
import type { Parent } from './parent.ts';
import { type StreamPiece, type StreamPoint, widthOf } from './streams.ts';

/** Every cell that a line passes through lies within this distance of it. */
const LEAST_HALF_CELLS = 0.55;
/** The cells beside a bed over which it joins the ground around. */
const BANK_CELLS = 1.6;
/** A natural river is about this many metres deep, times its discharge in m³/s to the power of 0.4. */
const DEPTH_M = 0.3;

export function depthOf(dischargeM3PerS: number): number {
  return DEPTH_M * dischargeM3PerS ** 0.4;
}

/** Of a stream's bed, in cells of this size. */
export function halfWidthOf({ grid }: Parent, { dischargeM3PerS }: StreamPoint, cellM: number): number {
  return Math.max(Math.min(widthOf(dischargeM3PerS), meanCellSizeM(grid)) / (2 * cellM), LEAST_HALF_CELLS);
}

/** The level of a stream's bed on cells of this size. A bed that the map shows already is not cut again. */
function bedOf(parent: Parent, { levelM, dischargeM3PerS }: StreamPoint, cellM: number, mouth = false): number {
  const shownOn = (sideM: number): number => smoothstep(0.2, 1.5, widthOf(dischargeM3PerS) / sideM);
  const depthM = depthOf(dischargeM3PerS) * shownOn(cellM) * (1 - 0.8 * shownOn(meanCellSizeM(parent.grid)));
  return levelM - Math.min(depthM, mouth ? Infinity : 0.7 * (levelM - parent.seaLevelM));
}

/** Calls `visit` for each cell near a piece, with how far it is from each segment in cells, and how far along that. */
export function eachCellBeside(
  { step, phase, rect }: Window,
  points: readonly StreamPoint[],
  reach: number,
  visit: (cell: number, away: number, segment: number, along: number) => void,
): void {
  let [ax, ay] = [0, 0];
  for (let i = 0; i < points.length; i++) {
    const [bx, by] = [points[i].x / step[0] - phase[0] - 0.5, points[i].y / step[1] - phase[1] - 0.5];
    const [east, south] = [bx - ax, by - ay];
    const perLength = 1 / (east * east + south * south || 1);
    const left = Math.max(Math.ceil(Math.min(ax, bx) - reach), rect.x);
    const right = Math.min(Math.max(ax, bx) + reach, rect.x + rect.width - 1);
    const bottom = i === 0 ? -Infinity : Math.min(Math.max(ay, by) + reach, rect.y + rect.height - 1);
    for (let y = Math.max(Math.ceil(Math.min(ay, by) - reach), rect.y); y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const along = clamp(((x - ax) * east + (y - ay) * south) * perLength, 0, 1);
        const away = Math.sqrt((x - ax - along * east) ** 2 + (y - ay - along * south) ** 2);
        if (away < reach) visit((y - rect.y) * rect.width + x - rect.x, away, i - 1, along);
      }
    }
    [ax, ay] = [bx, by];
  }
}

/** Low ground is first built up to the banks, and then the beds are cut. Neither depends on the order of the pieces. */
export async function cutBeds(
  parent: Parent,
  window: Window,
  pieces: readonly StreamPiece[],
  heights: Float32Array,
): Promise<void> {
  const mapCellM = meanCellSizeM(parent.grid);
  const cellM = mapCellM * Math.sqrt(window.step[0] * window.step[1]);
  for (const cuts of [false, true]) {
    const before = heights.slice();
    for (const [index, { points: inland, drowned, outfall }] of pieces.entries()) {
      if (index % 256 === 0) await yieldIfDue();
      if (drowned && !cuts) continue;
      const points = outfall ? [...inland, ...outfall] : inland;
      const half = halfWidthOf(parent, points[0], cellM);
      const beds = points.map((point) => bedOf(parent, point, cellM, outfall !== undefined));
      const fallM = ((points[0].levelM - inland[inland.length - 1].levelM) * cellM) / mapCellM;
      const bank = BANK_CELLS + 0.4 * half;
      eachCellBeside(window, points, half + bank, (cell, away, segment, along) => {
        const groundM = before[cell];
        if (groundM <= parent.seaLevelM) return;
        const [bedM, levelM] = [
          mix(beds[segment], beds[segment + 1], along),
          mix(points[segment].levelM, points[segment + 1].levelM, along),
        ];
        const across = Math.min(away / half, 1);
        const sectionM = mix(bedM, levelM, across * across) + (cuts ? 1 : 0.5) * fallM * away;
        const ownM = mix(sectionM, groundM, smoothstep(0, bank, away - half));
        heights[cell] = cuts ? Math.min(heights[cell], ownM) : Math.max(heights[cell], ownM);
      });
    }
  }
}
