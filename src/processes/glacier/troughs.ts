/**
 * Ice flows along the drainage, but it is far wider than a cell. Each cell on a glacier's centre line sinks by a power of
 * its flow, and wears a parabola around it, with straight walls beyond the ice. Every cell goes towards the lowest of
 * those. That makes cirques where the ice begins, troughs below them, and hanging valleys where a small glacier meets a
 * large one. Soft rock is cut deeper, which leaves rock basins for tarns, and a trough may go below the sea as a fjord.
 */

import { type FieldType, FLOATS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { clamp, smoothstep } from '../../core/math.ts';
import { fractal } from '../../core/noise.ts';
import { ROWS, VOID_HEIGHT } from '../../drainage/routes.ts';
import { halfWidthM, SHAPE_CONSTANTS } from './shape.ts';

/** How far the ground is cut; the height of the ice's surface times its cover; and that cover, from 0 to 1. */
export const GLACIERS: FieldType<'rgba32float'> = { format: 'rgba32float' };

export const USUAL_DEEPENING_M = 55;

const constants = {
  /** Less ice than this does not slide. */
  LEAST_FLOW_KM2: 0.06,
  /** For a flow of 1 km². A larger glacier cuts deeper, so its tributaries hang. */
  DEEPENING_M: USUAL_DEEPENING_M,
  DEEPENING_POWER: 0.4,
  /** No more flow than this adds to the cut. */
  MOST_FLOW_KM2: 100,
  /** In doublings. */
  KNOLLS: 0.7,
  /** As a share of the half-width. */
  THICKNESS: 0.35,
  /** At the glacier's edge and beyond it. */
  WALL_SLOPE: 0.9,
  ROCK_VARIETY: 1.1,
  /** Each metre of lake on the bed takes this much from the cut. */
  PONDING: 2,
} as const;

export const troughs = definePass({
  name: 'glacier/troughs',
  constants: { ...SHAPE_CONSTANTS, ...constants, VOID_HEIGHT },
  fields: {
    surface: ['replace', FLOATS],
    glaciers: ['write', GLACIERS],
    iceFlow: ['read', FLOATS],
    filled: ['read', FLOATS],
    rows: ['read', ROWS],
  },
  uniforms: {
    wrap: 'u32',
    /** In cells. */
    reach: 'i32',
    /** The share of a whole trough that is cut, and the height below which nothing is. */
    share: 'f32',
    lowestM: 'f32',
    basinsPerCell: 'f32',
    seed: 'u32',
  },
  // Sums over the reach, of heights and of depths that noise has scaled.
  tolerance: ({ surface, p, width, height }, field) =>
    ulps(
      64 + (field === 'glaciers' ? 8 * p.reach : 0) + 4 * (width + height) * p.basinsPerCell,
      largestIn(surface) + 200,
    ),
  twin({ surface, surfaceNext, glaciers, iceFlow, filled, rows, p, width, height, rect }) {
    const { LEAST_FLOW_KM2, DEEPENING_M, DEEPENING_POWER, KNOLLS, THICKNESS, WALL_SLOPE, ROCK_VARIETY, PONDING } =
      constants;
    const noiseAt = (cell: number, scale: number, gain: number, seed: number): number =>
      fractal(
        scale * (cell % width) * p.basinsPerCell,
        scale * Math.floor(cell / width) * p.basinsPerCell,
        2,
        gain,
        seed,
      );
    const [widthsM, deepeningsM] = [new Float32Array(surface.length), new Float32Array(surface.length)];
    for (
      let cell = Math.max(rect.y - p.reach, 0) * width;
      cell < Math.min(rect.y + rect.height + p.reach, height) * width;
      cell++
    ) {
      if (iceFlow[cell] <= LEAST_FLOW_KM2 || surface[cell] === VOID_HEIGHT) continue;
      const soft = Math.max(1 + ROCK_VARIETY * noiseAt(cell, 1, 0.6, p.seed), 0);
      widthsM[cell] = halfWidthM(iceFlow[cell]);
      deepeningsM[cell] = Math.max(
        DEEPENING_M * Math.min(iceFlow[cell], constants.MOST_FLOW_KM2) ** DEEPENING_POWER * soft -
          PONDING * (filled[cell] - surface[cell]),
        0,
      );
    }
    eachCell(rect, width, (index, x, y) => {
      const own = surface[index];
      let [cutM, weights, topM] = [0, 0, 0];
      for (let dy = Math.max(-p.reach, -y); dy <= Math.min(p.reach, height - 1 - y) && own !== VOID_HEIGHT; dy++) {
        for (let dx = -p.reach; dx <= p.reach; dx++) {
          const column = x + dx + (x + dx < 0 ? p.wrap * width : x + dx >= width ? -p.wrap * width : 0);
          const other = (y + dy) * width + column;
          if (column < 0 || column >= width || widthsM[other] === 0) continue;
          const widthM = widthsM[other];
          const across = Math.sqrt((dx / rows[4 * y]) ** 2 + (dy / rows[4 * y + 1]) ** 2) / widthM;
          const near = 1 - smoothstep(0.6, 1, Math.sqrt(dx * dx + dy * dy) / (p.reach + 0.5));
          const strength = smoothstep(LEAST_FLOW_KM2, 4 * LEAST_FLOW_KM2, iceFlow[other]) * near;
          const wallM = WALL_SLOPE * widthM * (across < 1 ? 0.5 * across * across : across - 0.5);
          cutM = Math.max(cutM, strength * (own - surface[other] + deepeningsM[other] - wallM));
          const weight = strength * widthM * Math.max(1 - 0.5 * across * across, 0);
          weights += weight;
          topM += weight * (surface[other] - own + THICKNESS * widthM);
        }
      }
      cutM = clamp(
        p.share * cutM * 2 ** (KNOLLS * noiseAt(index, 2.3, 0.7, p.seed + 2)),
        0,
        Math.max(own - p.lowestM, 0),
      );
      const cover = Math.min(weights / SHAPE_CONSTANTS.HALF_WIDTH_M, 1);
      glaciers.set([cutM, cover * (own + topM / Math.max(weights, 1)), cover, 0], 4 * index);
      surfaceNext[index] = own - cutM;
    });
  },
});
