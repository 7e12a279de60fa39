/** Resamples a raster of height offsets bicubically and adds it under the brush, for the tools "Stamp" and "Erode here". */

import type { FieldType } from '../../compute/field.ts';
import { definePass, eachCell, type UniformValues } from '../../compute/pass.ts';
import { largestIn, ulps, wholeUnits } from '../../compute/rounding.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { emptyCell, loadCell, storeCell } from '../../domain/cells.ts';
import { unmaskedShareSampler } from '../../domain/mask.ts';
import { falloff, PATH_UNIFORMS } from './falloff.ts';
import { DAB_COUNTERS, moveGround, SCULPT_CONSTANTS, SCULPT_FIELDS } from './move.ts';

/** Signed ground units. Any size will do, and a check of the pass takes the map's. */
export const HEIGHT_OFFSETS: FieldType<'r32uint'> = { format: 'r32uint', coarse: (size) => size };

const uniforms = {
  ...PATH_UNIFORMS,
  /** The picture's place under the cell `start`, and how far that moves for a cell east and for a cell south. */
  place: 'vec2f',
  perCell: 'vec4f',
  pictureSize: 'vec2i',
  /** The picture counts in full where the brush's falloff is above this. */
  fullFalloff: 'f32',
  /** From 0, for a cubic that passes through the pixels, to 1, for a B-spline, which hides their grid. */
  softness: 'f32',
  /** The least and the most that it may add, so that the cubic does not overshoot a cliff in the picture. */
  range: 'vec2f',
  /** 0 adds the picture. 1 raises the ground to it and 2 replaces the ground, with the picture standing at `level`. */
  mode: 'u32',
  level: 'i32',
} as const;
export type ImprintUniforms = UniformValues<typeof uniforms>;

/** Of a pixel that lies `away` pixels off, up to 2. */
function weight(away: number, softness: number): number {
  const [far, near] = [2 - away, Math.max(1 - away, 0)];
  const spline = (far * far * far - 4 * near * near * near) / 6;
  const through = away < 1 ? 1 + away * away * (1.5 * away - 2.5) : 0.5 * far * far * (1 - away);
  return mix(through, spline, softness);
}

/** In ground units, before the mask. */
export function imprintAt(p: ImprintUniforms, relief: Int32Array, x: number, y: number, ground = 0): number {
  const rim = smoothstep(0, 1, falloff(p, x, y) / p.fullFalloff);
  if (rim === 0) return 0;
  const u = p.place[0] + (x - p.start[0]) * p.perCell[0] + (y - p.start[1]) * p.perCell[2];
  const v = p.place[1] + (x - p.start[0]) * p.perCell[1] + (y - p.start[1]) * p.perCell[3];
  let sum = 0;
  for (let row = Math.floor(v) - 1; row <= Math.floor(v) + 2; row++) {
    const first = clamp(row, 0, p.pictureSize[1] - 1) * p.pictureSize[0];
    const share = weight(Math.abs(row - v), p.softness);
    for (let column = Math.floor(u) - 1; column <= Math.floor(u) + 2; column++) {
      sum += share * weight(Math.abs(column - u), p.softness) * relief[first + clamp(column, 0, p.pictureSize[0] - 1)];
    }
  }
  const rise = clamp(sum, p.range[0], p.range[1]) + (p.mode > 0 ? p.level - ground : 0);
  return (p.mode === 1 ? Math.max(rise, 0) : rise) * rim;
}

export const imprint = definePass({
  name: 'brushes/imprint',
  constants: SCULPT_CONSTANTS,
  fields: { ...SCULPT_FIELDS, relief: ['read', HEIGHT_OFFSETS] },
  uniforms,
  counters: DAB_COUNTERS,
  // Sixteen weighted pixels, at a place in the picture that is good to a few ULPs of its side.
  tolerance: ({ relief, cells, p }) =>
    wholeUnits(
      ulps(32 + 2 * largestIn(p.pictureSize), largestIn(new Int32Array(relief.buffer))) +
        (p.mode > 0 ? ulps(32, Math.abs(p.level) + largestIn(new Int32Array(cells.buffer), 0, 4)) : 0),
    ),
  twin(context) {
    const { cells, cellsNext, relief, p, count, width, rect } = context;
    const [cell, freedomAt, signed] = [
      emptyCell(),
      unmaskedShareSampler(context.mask, context),
      new Int32Array(relief.buffer),
    ];
    eachCell(rect, width, (index, x, y) => {
      moveGround(loadCell(cells, index, cell), imprintAt(p, signed, x, y, cell.ground) * freedomAt(x, y), count);
      storeCell(cellsNext, index, cell);
    });
  },
});
