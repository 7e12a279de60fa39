import { checkArgument } from '../../core/arguments.ts';
import { InputError } from '../../core/errors.ts';
import { type CellPoint, MAX_SIDE, type Size } from '../../core/grid.ts';
import { MAX_HEIGHT_M } from '../../core/heightmap.ts';
import { clamp, radians } from '../../core/math.ts';
import { GROUND_UNITS_PER_M, MAX_GROUND } from '../../domain/cells.ts';
import { checkValue } from '../../domain/parameters.ts';
import { type ImprintUniforms, imprintAt } from './imprint.ts';
import type { DabPlan } from './stroke.ts';

/** The rim fades over the outer two fifths of the radius. */
const FULL_FALLOFF = 0.45;

const PEAK_LATTICE = 64;

/** Values from 0 to 1, or from -1 in a stamp, north row first. */
export interface Picture extends Size {
  readonly values: Float32Array;
}

export const STAMP_MODE = {
  label: 'Mode',
  choices: ['add', 'raise', 'replace'],
  default: 'add',
  help: 'Add lays it on the ground. Raise lifts the ground up to it, and Replace cuts down to it too, so a mesa’s top is level.',
} as const;
export type StampMode = (typeof STAMP_MODE.choices)[number];

/** A picture pressed onto the ground. Its shorter side spans the brush, and its rim fades out. */
export interface Stamp {
  readonly picture: Picture;
  readonly at: CellPoint;
  readonly radiusCells: number;
  /** What its highest part adds. Negative digs. */
  readonly heightM: number;
  /** Clockwise. */
  readonly turnDeg?: number;
  readonly mode?: StampMode;
  /** What it stands on, unless it adds. By default, the ground at its middle. */
  readonly levelM?: number;
}

export function checkStamp(stamp: Stamp): void {
  checkArgument(
    stamp?.picture?.values && stamp.at,
    'A stamp',
    '{ picture: { width, height, values }, at, radiusCells, heightM, turnDeg }',
  );
  const { picture, heightM, turnDeg = 0, mode = 'add', levelM = 0 } = stamp;
  checkValue('mode', STAMP_MODE, mode);
  if (!(Math.abs(levelM) <= MAX_HEIGHT_M))
    throw new InputError(`A stamp cannot stand at ${levelM} m: it must be within ±${MAX_HEIGHT_M} m.`);
  const { width, height, values } = picture;
  const fits = (side: number): boolean => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE;
  if (!fits(width) || !fits(height) || values.length !== width * height) {
    throw new InputError(
      `A stamp cannot be ${width}×${height} with ${values.length} values: it needs one a pixel, and sides from 1 to ${MAX_SIDE}.`,
    );
  }
  const stray = values.findIndex((value) => !(Math.abs(value) <= 1));
  if (stray >= 0) {
    throw new InputError(
      `A stamp cannot have the value ${values[stray]}, at pixel ${stray}: each must be from -1 to 1. Scale the picture, and set its voids to 0.`,
    );
  }
  if (!(Math.abs(heightM) <= MAX_HEIGHT_M)) {
    throw new InputError(`A stamp cannot be ${heightM} m high: it must be within ±${MAX_HEIGHT_M} m.`);
  }
  if (!Number.isFinite(turnDeg)) throw new InputError(`A stamp cannot turn by ${turnDeg}°: it must be a number.`);
}

/** Averages blocks of pixels, so that detail finer than a cell does not turn into speckle. */
export function fitPicture(picture: Picture, radiusCells: number): Picture {
  const block = Math.floor(Math.min(picture.width, picture.height) / (2 * radiusCells));
  if (block < 2) return picture;
  const [width, height] = [picture.width, picture.height].map((side) => Math.floor(side / block));
  const [left, top] = [picture.width, picture.height].map((side) => (side % block) >> 1);
  const values = new Float32Array(width * height).map((_, index) => {
    const first = (top + block * Math.floor(index / width)) * picture.width + left + block * (index % width);
    let sum = 0;
    for (let y = 0; y < block; y++) {
      for (let x = 0; x < block; x++) sum += picture.values[first + y * picture.width + x] || 0;
    }
    return sum / block ** 2;
  });
  return { width, height, values };
}

/** The most that a picture adds to any cell, on the map or off it: on a lattice first, and then round the best of that. */
function peakOf(p: ImprintUniforms, relief: Int32Array): number {
  let [best, peak] = [[p.start[0], p.start[1]], 0];
  const search = ([x, y]: number[], reach: number, stride: number): void => {
    for (let row = y - reach; row <= y + reach; row += stride) {
      for (let column = x - reach; column <= x + reach; column += stride) {
        const own = imprintAt(p, relief, column, row);
        if (own > peak) [best, peak] = [[column, row], own];
      }
    }
  };
  const reach = Math.ceil(1 / Math.min(p.radiiPerCell[0], p.radiiPerCell[1]));
  const stride = Math.ceil(reach / PEAK_LATTICE);
  search(best, reach, stride);
  search(best, stride, 1);
  return peak;
}

export function planStamp(
  { picture, heightM, turnDeg = 0, mode = 'add', levelM = 0 }: Stamp,
  { p }: DabPlan,
): { p: ImprintUniforms; relief: Int32Array } {
  const { width, height, values } = picture;
  const [east, south] = Array.from(p.radiiPerCell, (radii) => (radii * Math.min(width, height)) / 2);
  const [cos, sin] = [Math.cos(radians(turnDeg)), Math.sin(radians(turnDeg))];
  const perCell = [east * cos, -east * sin, south * sin, south * cos];
  const place = [width, height].map(
    (side, axis) => (side - 1) / 2 - p.startOffset[0] * perCell[axis] - p.startOffset[1] * perCell[2 + axis],
  );
  const range = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b), 0));
  const placed = {
    ...p,
    place,
    perCell,
    pictureSize: [width, height],
    fullFalloff: FULL_FALLOFF,
    softness: 0,
    mode: 0,
  };
  const peak =
    peakOf(
      { ...placed, range: range.map((value) => value * 2 ** 24) },
      Int32Array.from(values, (value) => value * 2 ** 24),
    ) /
    2 ** 24;
  const unitsOf = (value: number): number => (value / (peak || 1)) * heightM * GROUND_UNITS_PER_M;
  return {
    p: {
      ...placed,
      mode: STAMP_MODE.choices.indexOf(mode),
      level: Math.round(levelM * GROUND_UNITS_PER_M),
      range: range.map(unitsOf).sort((a, b) => a - b),
    },
    relief: Int32Array.from(values, (value) => clamp(unitsOf(value), -2 * MAX_GROUND, 2 * MAX_GROUND)),
  };
}
