import type { FieldType } from '../../compute/field.ts';

/**
 * Water crosses eight faces a cell. A face holds its flow: the signed share of the upwind cell's water and sediment
 * that crosses in one step, in 65,536ths. The texels at (x, y) hold the four faces of the 2×2 block to its south-east:
 *
 * - `axisFlow`: low half (x, y) → (x+1, y); high half (x, y) → (x, y+1)
 * - `diagonalFlow`: low half (x, y) → (x+1, y+1); high half (x+1, y) → (x, y+1)
 *
 * A face that leaves the grid holds 0.
 */
export const FACES: FieldType<'r32uint'> = {
  format: 'r32uint',
  lanes: [
    { word: 0, shift: 0, bits: 16, signed: true },
    { word: 0, shift: 16, bits: 16, signed: true },
  ],
};

export const FLOW_UNITS = 65536;

/** The eight neighbours: east, south, south-east, south-west, and then the opposite of each. */
export const NEIGHBOUR_X: readonly number[] = [1, 0, 1, -1, -1, 0, -1, 1];
export const NEIGHBOUR_Y: readonly number[] = [0, 1, 1, 1, 0, -1, -1, -1];

export function lowFace(word: number): number {
  return (word << 16) >> 16;
}

export function highFace(word: number): number {
  return word >> 16;
}

export function packFaces(low: number, high: number): number {
  return (low & 0xffff) | (high << 16);
}

/** What leaves `own` (negative) or arrives from `other` (positive) across a face whose outward flow is `flow`. */
export function exchange(own: number, other: number, flow: number): number {
  return flow > 0 ? -Math.floor((own * flow) / FLOW_UNITS) : Math.floor((other * -flow) / FLOW_UNITS);
}

/** The distance between cell centres across each of the four kinds of face. */
export function faceLengthsM([x, y]: readonly [number, number]): number[] {
  return [x, y, Math.hypot(x, y), Math.hypot(x, y)];
}
