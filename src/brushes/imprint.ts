/** Adds a picture of heights to the ground under a brush: a stamp, or what Erode here has cut. */
import { emptyCell, loadCell, storeCell } from '../core/cells.ts';
import type { FieldType } from '../core/field.ts';
import { smoothstep } from '../core/math.ts';
import { definePass, eachCell, type UniformValues } from '../core/pass.ts';
import { interpolate } from '../core/raster.ts';
import { falloff, PATH_UNIFORMS } from './falloff.ts';
import { DAB_COUNTERS, groundMover, SCULPT_CONSTANTS, SCULPT_FIELDS } from './move.ts';

/** Signed ground units. Any size will do, and a check of the pass takes the map's. */
export const RELIEF: FieldType<'r32uint'> = { format: 'r32uint', coarse: (size) => size };
/** The picture counts in full where the brush's falloff is above this. */
const FULL_FALLOFF = 0.45;

const uniforms = {
  ...PATH_UNIFORMS,
  /** The picture's place under the cell `start`, and how far that moves for a cell east and for a cell south. */
  place: 'vec2f',
  perCell: 'vec4f',
  pictureSize: 'vec2i',
} as const;
export type ImprintUniforms = UniformValues<typeof uniforms>;

/** In ground units, before the mask. */
export function imprintAt(p: ImprintUniforms, relief: Int32Array, x: number, y: number): number {
  const [east, south] = [x - p.start[0], y - p.start[1]];
  const sheet = { width: p.pictureSize[0], height: p.pictureSize[1], wrap: false };
  const [u, v] = [0, 1].map((axis) => p.place[axis] + east * p.perCell[axis] + south * p.perCell[2 + axis]);
  return interpolate(sheet, relief, u, v) * smoothstep(0, FULL_FALLOFF, falloff(p, x, y));
}

export const imprint = definePass({
  name: 'brushes/imprint',
  constants: { ...SCULPT_CONSTANTS, FULL_FALLOFF },
  fields: { ...SCULPT_FIELDS, relief: ['read', RELIEF] },
  uniforms,
  counters: DAB_COUNTERS,
  // A place in the picture is a float, good to about 10⁻⁵ of a texel.
  tolerance: 16,
  twin(context) {
    const { cells, cellsNext, relief, p, width, rect } = context;
    const [cell, moveGround, signed] = [emptyCell(), groundMover(context), new Int32Array(relief.buffer)];
    eachCell(rect, width, (index, x, y) => {
      moveGround(loadCell(cells, index, cell), x, y, imprintAt(p, signed, x, y));
      storeCell(cellsNext, index, cell);
    });
  },
});
