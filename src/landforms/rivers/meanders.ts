/** Where rivers meander, and in what shape. */
import { smoothstep } from '../../core/math.ts';
import { noise } from '../../core/noise.ts';
import type { Land } from './land.ts';
import { angleOf, type MetrePoint, stations, toward } from './line.ts';
import { placeIn, type Skeleton } from './skeleton.ts';

export const WIDTHS_A_WAVE = 10;
/** Shorter bends cannot be told from the grid's steps, so they are drawn and not carved. */
const LEAST_CARVED_CELLS = 8;

/** Loops, and the longer bends that they ride on. Each has a length in loops, and a swing as a share of that length. */
export const BENDS = [
  { length: 1, swing: 0.27, looping: 0.085 },
  { length: 2.6, swing: 0.11, looping: 0 },
  { length: 6.5, swing: 0.085, looping: 0 },
] as const;
export type Bend = (typeof BENDS)[number];

/** How much of a bend of this length is cut into the ground. The rest is drawn only. */
export function carvedShare(land: Land, lengthM: number): number {
  return smoothstep(-0.4, 0.4, lengthM / land.cellM - LEAST_CARVED_CELLS);
}

/** For each knot, from 0 where the river is steep or walled in to 1 on a plain. */
export function gentleness(
  land: Land,
  skeleton: Skeleton,
  axis: Float64Array,
  wavelengthsM: Float64Array,
  stepM: number,
): Float64Array {
  const { above, below, levelsM } = skeleton;
  const reachOf = (knot: number): number => Math.max(0.45 * wavelengthsM[knot], 1.5 * stepM);
  const hardships = levelsM.map((_, knot) => {
    const place = placeIn(axis, knot);
    const beside = (other: number): MetrePoint => (other < 0 ? place : placeIn(axis, other));
    const across = angleOf(beside(above[knot]), beside(below[knot])) + Math.PI / 2;
    const reach = reachOf(knot);
    const riseTo = (side: number): number =>
      Math.max(land.heightAt(toward(place, across, side * reach)) - levelsM[knot], 0) || 0;
    const banks = (riseTo(1) + riseTo(-1)) / (2 * reach);
    return Math.min(Math.max(banks / 3.2, skeleton.gradient(knot) / 0.9) / land.gentleSlope, 2);
  });
  const spreads = levelsM.map((_, knot) => 1 + reachOf(knot) / stepM / 1.5);
  return skeleton.blur(hardships, spreads).map((hardship) => 1 - smoothstep(0.45, 1.05, hardship));
}

/**
 * How far a river lies ahead of its axis and to the right of it, in lengths of the bend. `phase` runs from 0 to `end`
 * down a reach. Holding back at each crossing and hurrying round each bend turns a wave into loops.
 */
export function swingAt(bend: Bend, phase: number, end: number, vigour: number, seed: number): MetrePoint {
  const inward = Math.min(phase, end - phase);
  const turnAt = (own: number): number =>
    own + 1.25 * noise(own / 3.4, 0.3, seed + 1) + 2.2 * noise(own / 13, 0.6, seed + 3);
  const turn = turnAt(phase) + (seed & 1) * Math.PI;
  // Where the phase turns slowly a bend is long, and so it is wide too.
  const length = 1.6 / Math.max(turnAt(phase + 0.8) - turnAt(phase - 0.8), 0.95);
  const size =
    vigour * smoothstep(-0.3, 1.9, inward) * smoothstep(0, 0.5, inward) * (0.97 + 0.6 * noise(phase / 5, 0.7, seed));
  const side = Math.sin(turn);
  const lean = 1.6 * side * side * noise(phase / 4, 0.5, seed + 2) - Math.sin(2 * turn);
  return [bend.looping * Math.min(size * size, 1.2) * length * lean, bend.swing * size * length * side];
}

/** A line over open ground, with those bends of a river that are cut into it. Its points must lie close together. */
export function meandered(
  land: Land,
  line: readonly MetrePoint[],
  loopM: number,
  vigour: number,
  seed: number,
): MetrePoint[] {
  const along = stations(line);
  return line.map((place, i) => {
    const heading = angleOf(line[i - 1] ?? place, line[i + 1] ?? place);
    return BENDS.reduce((moved, bend, k) => {
      const lengthM = bend.length * loopM;
      const [phase, end] = [along[i], along[line.length - 1]].map((stationM) => (2 * Math.PI * stationM) / lengthM);
      const [ahead, right] = swingAt(bend, phase, end, vigour * carvedShare(land, lengthM), seed + 4 * k);
      return toward(toward(moved, heading, ahead * lengthM), heading + Math.PI / 2, right * lengthM);
    }, place);
  });
}
