import type { Field, FieldType } from '../compute/field.ts';
import { MAX_HEIGHT_M } from '../core/heightmap.ts';

/**
 * The map's state, in fixed point so that what one cell loses another gains exactly. A texel's words are:
 *
 * 0. ground: the height of the surface of rock and soil, signed, in ground units; `VOID` where there is none
 * 1. water: its depth, in water units
 * 2. sediment: the suspended load as a thickness of ground, in ground units
 * 3. low 24 bits, soil: how much of the ground is loose, in ground units;
 *    high 8 bits, outflow: the share of its water that the cell gave in the last step, in 256ths, rounded up
 */
export const CELLS: FieldType<'rgba32uint'> = {
  format: 'rgba32uint',
  lanes: [
    { word: 0, shift: 0, bits: 32, signed: true },
    { word: 1, shift: 0, bits: 32, signed: false },
    { word: 2, shift: 0, bits: 32, signed: false },
    { word: 3, shift: 0, bits: 24, signed: false },
    { word: 3, shift: 24, bits: 8, signed: false },
  ],
};

/** What every erosion model works on. */
export interface MapFields {
  readonly cells: Field<'rgba32uint'>;
  readonly paint: Field<'rgba32float'>;
  readonly mask: Field<'r32float'>;
}

export const GROUND_UNITS_PER_M = 2 ** 16;
export const WATER_UNITS_PER_M = 2 ** 20;
/** Shifts water units to ground units. */
export const WATER_SHIFT = 4;
export const VOID = -(2 ** 31);
export const MAX_GROUND = MAX_HEIGHT_M * GROUND_UNITS_PER_M;
/** A sea level below all ground. */
export const NO_SEA = -MAX_GROUND - 1;
/** Soil is only a label on ground that is counted already, so a thicker layer simply counts as rock below 256 m. */
export const MAX_SOIL = 2 ** 24 - 1;
/** Short of the format's 4,096 m, which leaves room for rounding in a step's inflow. */
export const MAX_DEPTH_M = 4000;
export const MAX_WATER = MAX_DEPTH_M * WATER_UNITS_PER_M;

/** For the `constants` of any pass that includes `domain/cells`. */
export const CELL_CONSTANTS = {
  GROUND_UNITS_PER_M,
  WATER_UNITS_PER_M,
  WATER_SHIFT,
  VOID,
  MAX_GROUND,
  MAX_SOIL,
  MAX_WATER,
} as const;

export interface Cell {
  ground: number;
  water: number;
  sediment: number;
  soil: number;
  outflow: number;
}

export function emptyCell(): Cell {
  return { ground: 0, water: 0, sediment: 0, soil: 0, outflow: 0 };
}

/** Fills `cell` and returns it, so that a twin's inner loop allocates nothing. */
export function loadCell(cells: Uint32Array, index: number, cell: Cell): Cell {
  const word = index * 4;
  cell.ground = cells[word] | 0;
  cell.water = cells[word + 1];
  cell.sediment = cells[word + 2];
  cell.soil = cells[word + 3] & MAX_SOIL;
  cell.outflow = cells[word + 3] >>> 24;
  return cell;
}

export function storeCell(cells: Uint32Array, index: number, cell: Cell): void {
  const word = index * 4;
  cells[word] = cell.ground;
  cells[word + 1] = cell.water;
  cells[word + 2] = cell.sediment;
  cells[word + 3] = cell.soil | (cell.outflow << 24);
}

export function groundAt(cells: Uint32Array, index: number): number {
  return cells[index * 4] | 0;
}

export function toGround(metres: number): number {
  return Math.round(metres * GROUND_UNITS_PER_M);
}

/** Moves the ground by `amount`: what is laid down is soil, and soil is what goes first. */
export function addGround(cell: Cell, amount: number): void {
  cell.ground += amount;
  cell.soil = Math.min(Math.max(cell.soil + amount, 0), MAX_SOIL);
}
