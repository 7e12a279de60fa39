/**
 * One round of erosion, in two passes that each look one cell away.
 *
 * Water moves a cell a round, to every lower neighbour by the fourth power of its slope. A channel begins where
 * catchment × slope^2.5 passes a threshold, and cuts by the stream-power law. Above the channel heads, soil creeps, scree
 * fills steep hollows, and slopes retreat, which sharpens their crests. Rock that is too steep for its hardness falls.
 * A hillslope gets back some of what has been cut around it, as uplift would give it, so the parent's large forms stay.
 * No cell is left below all of its neighbours.
 */

import { FLOATS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { incisionShare } from '../../core/stream-power.ts';
import { ROWS } from '../../drainage/routes.ts';
import { LEVEL_CONSTANTS, LEVEL_UNIFORMS } from './level.ts';
import { fourthPower, largestOf, meanOf, Ring } from './ring.ts';

/** Keeps the share of a pit, which gives nothing, within a float's range. */
const LEAST_WEIGHT = 1e-20;

/** log₂ of a cell's catchment ÷ the sum of its weights. */
export const shareFlow = definePass({
  name: 'refine/share-flow',
  constants: { LEAST_WEIGHT },
  fields: { shares: ['write', FLOATS], surface: ['read', FLOATS], flow: ['read', FLOATS], rows: ['read', ROWS] },
  uniforms: LEVEL_UNIFORMS,
  // A logarithm of a sum of products.
  tolerance: ({ shares }) => ulps(16, 8 + largestIn(shares)),
  twin(context) {
    const { shares, surface, flow, p, width, rect } = context;
    const ring = new Ring(context);
    eachCell(rect, width, (index, x, y) => {
      shares[index] = 0;
      if (surface[index] <= p.seaLevelM) return;
      ring.moveTo(x, y);
      let weights = LEAST_WEIGHT;
      for (let k = 0; k < 8; k++) weights += fourthPower(Math.max(ring.slopes[k], 0));
      shares[index] = flow[index] - Math.log(weights) * Math.LOG2E;
    });
  },
});

const constants = {
  /** K × the step, for each cell of catchment beyond the channel's head. */
  PACE: 0.07,
  /** A channel begins with the usual catchment on this slope. On a gentler one it needs more, up to so many times. */
  HEAD_SLOPE: 0.65,
  GENTLE_HEAD: 20,
  /** Bare rock sheds its rain, so channels begin with this much less catchment there. */
  BARE_RUNOFF: 0.85,
  /** The parent's rivers cut this much less. */
  HOLDING: 0.3,
  /** The share of its excess that a cliff loses, and the doublings of its slope for each of its rock's hardness. */
  ROCKFALL: 0.3,
  SOFT_CLIFFS: 0.3,
  /** The shares that are smoothed away, of a chequer pattern and of a cut that is one cell wide. */
  UNBEAD: 0.15,
  WIDENING: 0.45,
} as const;

export const wear = definePass({
  name: 'refine/wear',
  constants: { ...LEVEL_CONSTANTS, ...constants },
  fields: {
    surface: ['replace', FLOATS],
    flow: ['write', FLOATS],
    shares: ['read', FLOATS],
    base: ['read', FLOATS],
    rivers: ['read', FLOATS],
    softness: ['read', FLOATS],
    rows: ['read', ROWS],
  },
  uniforms: {
    ...LEVEL_UNIFORMS,
    /** Shares of the drop to the lowest neighbour: what a full stream cuts, and what a steep hillside loses. */
    cutting: 'f32',
    retreat: 'f32',
    /** Shares of the way to the mean of the neighbours: under soil, and in a hollow that scree fills. */
    creep: 'f32',
    scree: 'f32',
    cliffSlope: 'f32',
    restore: 'f32',
  },
  // A power of two is good to twice its exponent in ULPs, and the cut follows the flow that is summed from those.
  tolerance: ({ surface, shares }, field) =>
    ulps(64 + 4 * largestIn(shares), field === 'flow' ? 8 : largestIn(surface)),
  twin(context) {
    const { surface, surfaceNext, flow, shares, base, rivers, softness, rows, p, width, rect } = context;
    const { HILLSLOPE, RIVER, STEEPEST } = LEVEL_CONSTANTS;
    const { PACE, BARE_RUNOFF, HOLDING, ROCKFALL, SOFT_CLIFFS, UNBEAD, WIDENING } = constants;
    const ring = new Ring(context);
    const { cells, drops, slopes } = ring;
    const losses = new Float64Array(8);
    const exp2 = (power: number): number => Math.exp(power * Math.LN2);
    const usualHeadM2 = exp2(p.head);
    eachCell(rect, width, (index, x, y) => {
      const heightM = surface[index];
      surfaceNext[index] = heightM;
      flow[index] = rivers[index];
      if (heightM <= p.seaLevelM) return;
      ring.moveTo(x, y);
      const cellM = 1 / rows[4 * y + 1];
      const areaM2 = rows[4 * y + 3];
      let gatheredM2 = areaM2;
      let chequerM = 0;
      for (let k = 0; k < 8; k++) {
        if (slopes[k] < 0) gatheredM2 += exp2(shares[cells[k]]) * fourthPower(slopes[k]);
        losses[k] = Math.max(base[cells[k]], p.seaLevelM) - (heightM - drops[k]);
        chequerM += ((k & 1 ? -1 : 2) * drops[k]) / 16;
      }
      const inherited = rivers[index] - Math.log(areaM2) * Math.LOG2E;
      const river = smoothstep(RIVER - 1.5, RIVER + 1, inherited);
      const gathered = Math.log(gatheredM2) * Math.LOG2E;
      const held = clamp(gathered, rivers[index], rivers[index] + 0.1);
      flow[index] = mix(gathered, held, smoothstep(HILLSLOPE, HILLSLOPE + 1, inherited));

      const slope = Math.max(largestOf(slopes), 0);
      const soft = exp2(softness[index]);
      const bare = smoothstep(p.bareSlope - 0.2, p.bareSlope + 0.25, slope);
      const steep = slope / constants.HEAD_SLOPE;
      const readiness = Math.max(steep * steep * Math.sqrt(steep), 1 / constants.GENTLE_HEAD);
      const headM2 = (usualHeadM2 * (1 - BARE_RUNOFF * bare)) / (soft * soft * readiness);
      const stream = incisionShare((PACE * soft * Math.max(exp2(flow[index]) - headM2, 0)) / areaM2);
      const worn = p.cutting * stream + p.retreat * (1 - stream) * smoothstep(0.3, 0.6, slope);
      const cutM = worn * cellM * Math.min(slope, STEEPEST) * (1 - HOLDING * river);

      const bulgeM = meanOf(drops);
      const lackM = meanOf(losses);
      const creep = p.creep * (1 - bare);
      const scree = p.scree * smoothstep(0.2, 0.4, slope) * (1 - smoothstep(0.55, 0.8, slope));
      const movedM =
        (1 - stream) * (1 - river) * (p.restore * lackM - bulgeM * (bulgeM < 0 ? Math.max(creep, scree) : creep));
      const fallenM = ROCKFALL * cellM * Math.max(slope - p.cliffSlope * exp2(-SOFT_CLIFFS * softness[index]), 0);
      // A rill that is one cell wide runs along the grid, or from corner to corner as a string of beads.
      const rillM = lackM - (base[index] - heightM);
      const smoothedM = (chequerM > 0 ? 1 : 1 - river) * UNBEAD * chequerM + (1 - river) * WIDENING * rillM;
      const lowestDropM = largestOf(drops);
      // A gentle river would be dammed if its bed were lifted by as much as a pit's.
      const drainedM = Math.min(mix(0.05, 0.003, river) * (lowestDropM - bulgeM) - lowestDropM, 0.2 * cellM);
      surfaceNext[index] += Math.max(movedM - cutM - fallenM - smoothedM, drainedM, 0.5 * (p.seaLevelM - heightM));
    });
  },
});
