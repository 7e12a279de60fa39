/**
 * Erode here. The ground around the dab is sampled onto a small grid, the rivers of Ages cut that for a while, and the
 * change is imprinted under the brush. So gullies are in proportion to the brush, and a dab's routing costs the same at
 * any radius.
 */
import { carveSurface } from '../ages/carving.ts';
import { AGES_PARAMETERS, type AgesParameters } from '../ages/parameters.ts';
import { CELL_CONSTANTS, CELLS, GROUND_UNITS_PER_M, groundAt, type MapFields, VOID } from '../core/cells.ts';
import { FLOATS, type Tally } from '../core/field.ts';
import { type Grid, MIN_SIDE, meanCellSizeM } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import { PAINT, PAINT_LANES } from '../core/paint.ts';
import { defaults } from '../core/parameters.ts';
import { call, definePass, eachCell } from '../core/pass.ts';
import type { Scheduler } from '../core/scheduler.ts';
import { scoped } from '../core/scope.ts';
import { VOID_HEIGHT } from '../drainage/routes.ts';
import { imprint } from './imprint.ts';
import type { DabCounter } from './move.ts';
import type { DabPlan } from './stroke.ts';

/** The most samples to a brush's radius. */
const SAMPLES_PER_RADIUS = 48;
/** The samples reach this many radii past the brush, so that streams come in from above and have somewhere to go. */
const MARGIN_RADII = 0.3;
/** At full strength, the steps of Ages that a second is worth, on a map of the brush's size. */
const STEPS_PER_SECOND = 9;

/** Takes the ground, in metres, of every so many cells from a corner. Beyond the map, its edge repeats. */
export const takeWindow = definePass({
  name: 'brushes/window',
  constants: { ...CELL_CONSTANTS, VOID_HEIGHT },
  fields: { surface: ['write', FLOATS], cells: ['read', CELLS] },
  uniforms: { corner: 'vec2i', mapSize: 'vec2i', stride: 'i32' },
  tolerance: 0,
  twin({ surface, cells, p, width, rect }) {
    eachCell(rect, width, (index, x, y) => {
      const [column, row] = [x, y].map((at, axis) => clamp(p.corner[axis] + at * p.stride, 0, p.mapSize[axis] - 1));
      const ground = groundAt(cells, row * p.mapSize[0] + column);
      surface[index] = ground === VOID ? VOID_HEIGHT : ground / GROUND_UNITS_PER_M;
    });
  },
});

export function cutGullies(
  scheduler: Scheduler,
  map: { grid: Grid; fields: MapFields; tally: Tally<DabCounter> },
  { rect, p, effort }: DabPlan,
  parameters: AgesParameters,
): Promise<void> {
  const { fields, tally } = map;
  const radiusCells = 1 / Math.sqrt(p.radiiPerCell[0] * p.radiiPerCell[1]);
  const stride = Math.ceil(radiusCells / SAMPLES_PER_RADIUS);
  const margin = Math.ceil(MARGIN_RADII * radiusCells) + stride;
  const mapSize = [map.grid.width, map.grid.height];
  const corner = [rect.x, rect.y].map((first) => stride * Math.floor(Math.max(first - margin, 0) / stride));
  const [width, height] = [rect.x + rect.width, rect.y + rect.height].map((end, axis) =>
    Math.max(Math.ceil((Math.min(end + margin, mapSize[axis]) - corner[axis]) / stride), MIN_SIDE),
  );
  const grid: Grid = { width, height, cellSizeM: [stride * map.grid.cellSizeM[0], stride * map.grid.cellSizeM[1]] };
  const extentM = 2 * radiusCells * meanCellSizeM(map.grid);
  const scale = { cellSizeM: meanCellSizeM(grid), extentM, reliefM: 0.02 * extentM };
  const usual = defaults(AGES_PARAMETERS, scale);
  const own: AgesParameters = {
    ...parameters,
    ...usual,
    edges: 'open',
    rainMmPerYear: 1000,
    yearsPerStep: usual.yearsPerStep * STEPS_PER_SECOND * effort,
    strataContrast: 1,
    // A slump would not wait for the brush's time to pass.
    talusAngleDeg: 85,
  };
  return scoped(scheduler.backend, grid, async (scope) => {
    const [surface, paint] = [await scope.field(FLOATS), await scope.field(PAINT)];
    const even = new Float32Array(4 * paint.width * paint.height).map((_, word) =>
      Number(word % 4 >= PAINT_LANES.rainfall),
    );
    await scheduler.backend.write(paint, even);
    await scheduler.run(call(takeWindow, { fields: { ...fields, surface }, p: { corner, mapSize, stride } }));
    const { gains } = await carveSurface(scheduler, scope, { grid, scale, surface, paint, raisedM: 0 }, own);
    const place = corner.map((first, axis) => (p.start[axis] - first) / stride);
    const placed = { ...p, place, perCell: [1 / stride, 0, 0, 1 / stride], pictureSize: [width, height] };
    await scheduler.run(call(imprint, { fields: { ...fields, relief: gains }, p: placed, rect, tally }));
  });
}
