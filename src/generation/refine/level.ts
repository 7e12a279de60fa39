/** What the passes of one refinement share. */
import type { FieldType } from '../../compute/field.ts';
import type { UniformValues } from '../../compute/pass.ts';
import { ulps } from '../../compute/rounding.ts';
import { smoothstep } from '../../core/math.ts';

export const LEVEL_UNIFORMS = {
  wrap: 'u32',
  seaLevelM: 'f32',
  /** The world's, and one that differs on each level. */
  seed: 'u32',
  levelSeed: 'u32',
  /** The side of a square with the world's area. */
  cellsPerUnit: 'f32',
  unitM: 'f32',
  /** log₂ of the catchment, in m², at which a channel begins. */
  head: 'f32',
  /** Rock is bare on slopes that are steeper than this. */
  bareSlope: 'f32',
} as const;

export const PARENT_UNIFORMS = {
  /** The first cell of each window, among those of its world. */
  corner: 'vec2i',
  parentCorner: 'vec2i',
  parentSize: 'vec2i',
  worldSize: 'vec2i',
  /** The parent's cells to one of the child's. */
  ratio: 'vec2f',
  /** How far the child's cells lie east and south of those of its world, in cells. */
  phase: 'vec2f',
  /** The columns after which the child repeats, and the parent. Each is 0 if it does not. */
  period: 'vec2i',
} as const;

/** Catchments, as log₂ of a count of the child's cells. */
export const LEVEL_CONSTANTS = {
  /** Up to here a cell's flow is only a first guess. Above it, the cell lies on one of the parent's streams. */
  HILLSLOPE: 3,
  /** The parent's streams are kept from here, and its rivers hold their level. */
  STREAM: 4,
  RIVER: 7,
  /** A steeper slope gets no more detail, or each level would roughen what the last had roughened. */
  STEEPEST: 0.52,
} as const;

export const LANES: FieldType<'rgba32float'> = { format: 'rgba32float' };

/** How fully ice has scoured a cell. `province` moves the line up and down. */
export function icedAt(heightM: number, iceLineM: number, province: number): number {
  return smoothstep(-250, 150, heightM - iceLineM + 400 * province);
}

type ParentUniforms = UniformValues<typeof PARENT_UNIFORMS>;

/** A window may reach round the world, and a column is then taken on its first turn. */
export function columnInWorld({ corner, period }: ParentUniforms, x: number): number {
  const column = x + corner[0];
  return period[0] > 0 ? column - period[0] * Math.floor(column / period[0]) : column;
}

/** Where a cell of the child lies on the parent's window. */
export function placeOnParent(p: ParentUniforms, x: number, y: number): [number, number] {
  const column = columnInWorld(p, x);
  const turns = (x + p.corner[0] - column) / (p.period[0] || 1);
  // A short fraction loses nothing when the window's corner is taken off, so every window rounds alike.
  const on = (cell: number, axis: number): number => Math.fround((cell + 0.5 + p.phase[axis]) * p.ratio[axis] - 0.5);
  return [on(column, 0) - (p.parentCorner[0] - turns * p.period[1]), on(y + p.corner[1], 1) - p.parentCorner[1]];
}

/** Noise is good to a few ULPs of its place, which is up to a wave a cell. This is its error, where it is about 1. */
export function noiseError({ cellsPerUnit }: { readonly cellsPerUnit: number }): number {
  return ulps(8, 8 + cellsPerUnit);
}
