/**
 * Erode here. The ground under the dab is sampled onto a small grid, streams cut that on the host, and the change is
 * imprinted. So gullies are in proportion to the brush, and a dab costs the host the same at any radius.
 */

import { type CounterSet, FLOATS } from '../../compute/field.ts';
import { call, definePass, eachCell } from '../../compute/pass.ts';
import type { Scheduler } from '../../compute/scheduler.ts';
import { scoped } from '../../compute/scope.ts';
import type { Grid } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { columnOn } from '../../core/raster.ts';
import {
  CELL_CONSTANTS,
  CELLS,
  GROUND_UNITS_PER_M,
  groundAt,
  type MapFields,
  toGround,
  VOID,
} from '../../domain/cells.ts';
import { VOID_HEIGHT } from '../../drainage/routes.ts';
import { dissect } from './dissect.ts';
import { falloff } from './falloff.ts';
import { HEIGHT_OFFSETS, imprint } from './imprint.ts';
import type { DabCounter } from './move.ts';
import type { DabPlan } from './stroke.ts';

/** The most samples to a brush's radius. */
const SAMPLES_PER_RADIUS = 64;
/** The cut fades out already. This only keeps what is interpolated from it within the brush. */
const FULL_FALLOFF = 1e-4;

/** Takes the ground, in metres, of every so many cells from a corner. Beyond a map that does not wrap, its edge repeats. */
export const takeWindow = definePass({
  name: 'brushes/window',
  constants: { ...CELL_CONSTANTS, VOID_HEIGHT },
  fields: { surface: ['write', FLOATS], cells: ['read', CELLS] },
  uniforms: { corner: 'vec2i', mapSize: 'vec2i', stride: 'i32', wrap: 'u32' },
  tolerance: 0,
  twin({ surface, cells, p, width, rect }) {
    const map = { width: p.mapSize[0], height: p.mapSize[1], wrap: p.wrap };
    eachCell(rect, width, (index, x, y) => {
      const column = columnOn(map, p.corner[0] + x * p.stride);
      const row = clamp(p.corner[1] + y * p.stride, 0, map.height - 1);
      const ground = groundAt(cells, row * p.mapSize[0] + column);
      surface[index] = ground === VOID ? VOID_HEIGHT : ground / GROUND_UNITS_PER_M;
    });
  },
});

/** `plans` are one dab, and its copies across a seam. */
export function cutGullies(
  scheduler: Scheduler,
  { grid, fields, counterSet }: { grid: Grid; fields: MapFields; counterSet: CounterSet<DabCounter> },
  plans: readonly DabPlan[],
): Promise<void> {
  const { backend } = scheduler;
  const [{ p, effort, columns, heightM, rect: onMap }] = plans;
  const rect = p.wrap ? { ...onMap, x: columns[0], width: columns[1] - columns[0] } : onMap;
  const stride = Math.ceil(1 / Math.sqrt(p.radiiPerCell[0] * p.radiiPerCell[1]) / SAMPLES_PER_RADIUS - 1e-6);
  // Every dab samples the same lattice, with a border of samples that the brush does not reach.
  const first = [rect.x, rect.y].map((cell) => Math.floor(cell / stride) - 1);
  const [width, height] = [rect.x + rect.width, rect.y + rect.height].map(
    (end, axis) => Math.ceil(end / stride) + 1 - first[axis],
  );
  const corner = first.map((sample) => stride * sample);
  return scoped(backend, { width, height }, async (scope) => {
    const [surface, relief] = await Promise.all([scope.field(FLOATS), scope.field(HEIGHT_OFFSETS)]);
    const window = { corner, mapSize: [grid.width, grid.height], stride, wrap: p.wrap };
    await scheduler.run(call(takeWindow, { fields: { ...fields, surface }, p: window }));
    const before = await backend.read(surface);

    const [heights, rain] = [before.slice(), new Float32Array(before.length)];
    const seaLevelM = p.seaLevel / GROUND_UNITS_PER_M;
    eachCell({ x: 0, y: 0, width, height }, width, (index, column, row) => {
      const [x, y] = [corner[0] + column * stride, corner[1] + row * stride];
      const beyond = y < 0 || y >= grid.height || (!p.wrap && (x < 0 || x >= grid.width));
      if (beyond || before[index] === VOID_HEIGHT) heights[index] = NaN;
      else if (before[index] <= seaLevelM) heights[index] = seaLevelM;
      else rain[index] = Math.sqrt(falloff(p, x, y));
    });
    const radiiPerSample = Array.from(p.radiiPerCell, (radii) => radii * stride);
    const depths = dissect({ width, height, first, radiiPerSample, radiusM: heightM, heights, rain }, effort);
    const cuts = new Int32Array(depths.map((depthM) => -toGround(depthM)));
    await backend.write(relief, new Uint32Array(cuts.buffer));
    const placed = {
      ...p,
      place: corner.map((cell, axis) => (p.start[axis] - cell) / stride),
      perCell: [1 / stride, 0, 0, 1 / stride],
      pictureSize: [width, height],
      fullFalloff: FULL_FALLOFF,
      softness: 1,
      mode: 0,
      range: [-(2 ** 31), 2 ** 31],
    };
    for (const copy of plans) {
      const own = { ...placed, start: copy.p.start };
      await scheduler.run(call(imprint, { fields: { ...fields, relief }, p: own, rect: copy.rect, counterSet }));
    }
  });
}
