import { GROUND_UNITS_PER_M } from '../core/cells.ts';
import type { Point, Size } from '../core/grid.ts';
import { radians } from '../core/math.ts';
import type { ImprintUniforms } from './imprint.ts';
import type { DabPlan } from './stroke.ts';

/** Values from 0 to 1, north row first. */
export interface Picture extends Size {
  readonly values: Float32Array;
}

/** A picture pressed onto the ground. Its shorter side spans the brush, and its rim fades out. */
export interface Stamp {
  readonly picture: Picture;
  readonly at: Point;
  readonly radiusCells: number;
  /** What white adds. Negative digs. */
  readonly heightM: number;
  /** Clockwise. */
  readonly turnDeg: number;
}

export function planStamp(
  { picture, heightM, turnDeg }: Stamp,
  { p }: DabPlan,
): { p: ImprintUniforms; relief: Int32Array } {
  const { width, height, values } = picture;
  const [east, south] = Array.from(p.radiiPerCell, (radii) => (radii * Math.min(width, height)) / 2);
  const [cos, sin] = [Math.cos(radians(turnDeg)), Math.sin(radians(turnDeg))];
  const perCell = [east * cos, -east * sin, south * sin, south * cos];
  const place = [width, height].map(
    (side, axis) => (side - 1) / 2 - p.startOffset[0] * perCell[axis] - p.startOffset[1] * perCell[2 + axis],
  );
  return {
    p: { ...p, place, perCell, pictureSize: [width, height] },
    relief: Int32Array.from(values, (value) => value * heightM * GROUND_UNITS_PER_M),
  };
}
