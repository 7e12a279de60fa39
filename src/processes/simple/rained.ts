/** The cells as both passes see them: with the tick's rain already fallen. */
import { groundAt, MAX_WATER, VOID, WATER_SHIFT } from '../../domain/cells.ts';

/** East, south, west, north. */
export const SIDE_X: readonly number[] = [1, 0, -1, 0];
export const SIDE_Y: readonly number[] = [0, 1, 0, -1];

export interface RainSettings {
  /** In water units a tick. */
  readonly rain: number;
  /** In ground units. */
  readonly seaLevel: number;
  readonly wrap: number;
}

export function rainedOn(cells: Uint32Array, index: number, rain: number): number {
  const water = cells[4 * index + 1];
  return groundAt(cells, index) === VOID ? water : water + Math.min(rain, Math.max(MAX_WATER - water, 0));
}

/** In ground units. A void is a drain at the level of the bed beside it. */
export function surfaceOf(
  cells: Uint32Array,
  index: number,
  { rain, seaLevel }: RainSettings,
  bedBeside: number,
): number {
  const ground = groundAt(cells, index);
  return ground === VOID ? bedBeside : Math.max(ground, seaLevel) + (rainedOn(cells, index, rain) >>> WATER_SHIFT);
}
