/** Where rivers meander, and in what shape. */
import { smoothstep } from '../core/math.ts';
import { noise } from '../core/noise.ts';
import type { Land } from './land.ts';
import { angleOf, type Place, toward } from './line.ts';
import type { Skeleton } from './skeleton.ts';

export const WIDTHS_A_WAVE = 10;
/** Shorter bends cannot be told from the grid's steps, so they are drawn and not carved. */
const LEAST_CARVED_CELLS = 8;

/** Loops, and the longer bends that they ride on. Each has a length in loops, and a swing as a share of that length. */
export const BENDS = [
  { length: 1, swing: 0.29, looping: 0.085 },
  { length: 3.7, swing: 0.1, looping: 0 },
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
  axis: readonly Place[],
  wavelengthsM: readonly number[],
  stepM: number,
): Float64Array {
  const { above, below, levelsM } = skeleton;
  const reachOf = (knot: number): number => Math.max(0.45 * wavelengthsM[knot], 1.5 * stepM);
  const hardships = axis.map((place, knot) => {
    const across = angleOf(axis[above[knot]] ?? place, axis[below[knot]] ?? place) + Math.PI / 2;
    const reach = reachOf(knot);
    const riseTo = (side: number): number =>
      Math.max(land.heightAt(toward(place, across, side * reach)) - levelsM[knot], 0) || 0;
    const banks = (riseTo(1) + riseTo(-1)) / (2 * reach);
    return Math.min(Math.max(banks / 3.2, skeleton.gradient(knot) / 0.9) / land.gentleSlope, 2);
  });
  const spreads = axis.map((_, knot) => 1 + reachOf(knot) / stepM / 1.5);
  return skeleton.blur(hardships, spreads).map((hardship) => 1 - smoothstep(0.45, 1.05, hardship));
}

/**
 * How far a river lies ahead of its axis and to the right of it, in lengths of the bend. `phase` runs from 0 to `end`
 * down a reach. Holding back at each crossing and hurrying round each bend turns a wave into loops.
 */
export function swingAt(bend: Bend, phase: number, end: number, vigour: number, seed: number): Place {
  const size =
    vigour * smoothstep(-0.3, 1.9, Math.min(phase, end - phase)) * smoothstep(0, 0.5, Math.min(phase, end - phase));
  const uneven = size * (0.95 + 0.6 * noise(phase / 4.3, 0.7, seed));
  const turn = phase + (seed & 1) * Math.PI + 1.9 * noise(phase / 5.5, 0.3, seed + 1);
  const side = Math.sin(turn);
  const lean = 0.6 * side * side * noise(phase / 6, 0.5, seed + 2) - Math.sin(2 * turn);
  return [bend.looping * Math.min(uneven * uneven, 1.25) * lean, bend.swing * uneven * side];
}
