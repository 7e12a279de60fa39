/**
 * Finds out whether a step must be divided. Storm's fixed step holds back the waves of water that is deeper than about a
 * tenth of a cell. That changes nothing in a still lake, and a river that the rain feeds passes the rain's volume at any
 * step. Stored water that is let go, as by a dam, leaves only as fast as its waves travel.
 *
 * So the pass sums how fast stored water is being drawn down: that of deep cells which moves at under half the speed of
 * its waves, which leaves out the ripples of rivers. It also finds how many sub-steps the deep and fast cells need, as a
 * mean weighted by the momentum that they carry.
 */

import { definePass, eachCell, type UniformValues } from '../../compute/pass.ts';
import { clamp } from '../../core/math.ts';
import { columnOn } from '../../core/raster.ts';
import { CELL_CONSTANTS, CELLS, groundAt, VOID, WATER_SHIFT } from '../../domain/cells.ts';
import { FACES, FLOW_UNITS, NEIGHBOUR_X, NEIGHBOUR_Y } from './faces.ts';
import { loadFlows } from './speed.ts';

export const MAX_SUBSTEPS = 64;
/** A surge lets go this many times what rain and springs bring. Lakes that rivers stir lose up to about a third of that. */
const SURGE_TO_SUPPLY = 4;

const constants = {
  ...CELL_CONSTANTS,
  FLOW_UNITS,
  MAX_SUBSTEPS,
  /** Water that crosses less than this share of a cell in a sub-step needs no more of them. */
  CALM_CELLS: 0.2,
  /** Ritter's discharge from behind a wall that has just gone, as a share of depth × wave speed. */
  RITTER: 8 / 27,
  /** Keeps a cell's weight, times its need, within a word. */
  MAX_WEIGHT: 2 ** 20,
  /** Drawdown is counted in this many ground units, which a float resolves at any depth. */
  DRAWDOWN_UNIT: 64,
} as const;

export const DRAWDOWN_COUNTERS = ['drawdown', 'weight', 'weightedNeed'] as const;
export type DrawdownCounter = (typeof DRAWDOWN_COUNTERS)[number];

const uniforms = {
  /** These are as the flow pass has them for an undivided step. */
  gravity: 'vec4f',
  waveDepth: 'f32',
  bounds: 'vec4i',
  wrap: 'u32',
  seaLevel: 'i32',
  /** How many the flows were found for. */
  substeps: 'f32',
} as const;
export type DrawdownUniforms = UniformValues<typeof uniforms>;

export const measureDrawdown = definePass({
  name: 'storm/drawdown',
  constants,
  fields: { cells: ['read', CELLS], axisFlow: ['read', FACES], diagonalFlow: ['read', FACES] },
  uniforms,
  counters: DRAWDOWN_COUNTERS,
  // A float that differs in its last bits may round to the next unit.
  tolerance: 1,
  twin({ cells, axisFlow, diagonalFlow, p, count, width, height, rect }) {
    const [faces, flow] = [{ axisFlow, diagonalFlow, width, height, wrap: p.wrap }, new Int32Array(8)];
    const depthAt = (index: number): number => cells[4 * index + 1] >>> WATER_SHIFT;
    eachCell(rect, width, (index, x, y) => {
      const depth = depthAt(index);
      if (depth <= p.waveDepth) return;
      const bed = Math.max(groundAt(cells, index), p.seaLevel);
      let [lost, falling, speed] = [0, 0, 0];
      for (const [k, units] of loadFlows(faces, x, y, flow).entries()) {
        const [column, row] = [p.wrap ? columnOn(faces, x + NEIGHBOUR_X[k]) : x + NEIGHBOUR_X[k], y + NEIGHBOUR_Y[k]];
        if (column < p.bounds[0] || row < p.bounds[1] || column >= p.bounds[2] || row >= p.bounds[3]) continue;
        const other = row * width + column;
        const share = (units * p.substeps) / FLOW_UNITS;
        lost += share * (units > 0 ? depth : depthAt(other));
        speed += Math.max(share, 0);
        if (units !== 0 || k & 2) continue;
        // Water that stands as a wall has not begun to move yet.
        const ground = groundAt(cells, other);
        const beside = ground === VOID ? bed : Math.max(ground, p.seaLevel) + depthAt(other);
        const wall = Math.max(bed + depth - Math.max(beside, bed), 0);
        const wave = Math.sqrt(p.gravity[k & 1] * wall);
        falling += constants.RITTER * wall * wave;
        speed += (wave * wall) / depth;
      }
      // It fades, so that rounding cannot tip a cell in or out.
      const stored = clamp(4 - (8 * speed) / Math.sqrt(p.gravity[0] * depth), 0, 1);
      count.drawdown(
        Math.floor(Math.min((stored * Math.max(lost, 0) + falling) / constants.DRAWDOWN_UNIT, 2 ** 22) + 0.5),
      );
      const need = Math.min(Math.sqrt(depth / p.waveDepth), speed / constants.CALM_CELLS, MAX_SUBSTEPS);
      const weight = Math.min(64 * (need - 1) * speed ** 2, constants.MAX_WEIGHT / need);
      count.weight(Math.floor(Math.max(weight, 0) + 0.5));
      count.weightedNeed(Math.floor(Math.max(weight * need, 0) + 0.5));
    });
  },
});

/** `supply` is what rain and springs add to the map in a step, in ground units on one cell. */
export function substepsFor(
  { drawdown, weight, weightedNeed }: Record<DrawdownCounter, bigint>,
  supply: number,
): number {
  if (weight === 0n || Number(drawdown) * constants.DRAWDOWN_UNIT <= SURGE_TO_SUPPLY * supply) return 1;
  return Math.min(Math.ceil(Number(weightedNeed) / Number(weight)), MAX_SUBSTEPS);
}
