/**
 * Stream power, implicit in the receiver's new height (after Braun and Willett):
 *
 *   ∂h/∂t = −K (Q/Q₀)^m (S − Sₐ) where S > Sₐ,   Sₐ = a (Q/Q₀)^−0.15.
 *
 * Sₐ is the slope that a river needs to move its load. A steeper one cuts, and never below that slope, so any step is
 * stable. A gentler one has capacity for a deposit, up to that slope. S is taken to the water's surface at the receiver,
 * so a lake is a base level, which falls as its outlet is cut. No slope stands steeper than the talus angle.
 *
 * The cut fades out above a channel's head, where discharge × slope is below a threshold, and there only creep acts. The
 * sea has capacity up to a little above its level.
 */

import { FLOATS, UINTS } from '../../compute/field.ts';
import { definePass } from '../../compute/pass.ts';
import { largestIn, roundingsUpRiver, ulps } from '../../compute/rounding.ts';
import { dither, hash } from '../../core/hash.ts';
import { clamp } from '../../core/math.ts';
import { incisionShare } from '../../core/stream-power.ts';
import { GROUND_UNITS_PER_M } from '../../domain/cells.ts';
import { directionOf, inverseLength, ROWS, SEA } from '../../drainage/routes.ts';
import { sweepUpstream, upstream } from '../../drainage/upstream.ts';
import { ALLUVIAL_CONCAVITY } from './parameters.ts';

/** A deposit backs up this share of its thickness into the next cell upstream, so a step grades several cells. */
const BACKFILL = 0.5;
/** Soft rock stands this much gentler for each halving of its hardness. The talus angle is that of hard rock. */
const SOFT_TALUS = 0.25;
/** Sₐ grows as hardness to this power, which makes rivers wind across their plains. */
const COARSE_LOAD = 0.5;
/** New land stands above the sea by this share of what a stream of 1 km² falls over a cell. */
const DELTA_TOP = 0.3;

const kernel = {
  name: 'ages/incise',
  constants: { GROUND_UNITS_PER_M, ALLUVIAL_CONCAVITY, BACKFILL, SOFT_TALUS, COARSE_LOAD, DELTA_TOP },
  fields: {
    routes: ['read', UINTS],
    discharge: ['read', FLOATS],
    hardness: ['read', FLOATS],
    /**
     * Holds the surface on entry. On return, in metres on the cell at the map's centre: negative, a cut; positive,
     * capacity for a deposit. It is rounded at random to whole ground units, so that a slow cut is not lost.
     */
    change: ['update', FLOATS],
    rows: ['read', ROWS],
  },
  uniforms: {
    wrap: 'u32',
    seaLevelM: 'f32',
    /** 1 ÷ Q₀, in s/m³. */
    perDischarge: 'f32',
    /** K × the step, in metres. */
    cuttingM: 'f32',
    concavity: 'f32',
    alluvialSlope: 'f32',
    talusSlope: 'f32',
    /** The least discharge that counts for Sₐ, as a share of Q₀. */
    leastFlow: 'f32',
    /** The discharge of a channel's head on a slope of a half, as a share of Q₀. */
    headFlow: 'f32',
    /** 1 ÷ the area of the cell at the map's centre. */
    perAreaM2: 'f32',
    seed: 'u32',
  },
} as const;

export const incise = definePass({
  ...kernel,
  // Heights are rounded at each step up a river, and the result to a ground unit.
  tolerance: (call) => ulps(roundingsUpRiver(call) / 2, largestIn(call.change)) + 1 / GROUND_UNITS_PER_M,
  multiKernel: upstream(kernel, ['tops', 'rises']),
  twin(context) {
    const { discharge, hardness, change, rows, p, width } = context;
    // The water's surface after the cut, and how far above it a deposit may reach.
    const [tops, rises] = [new Float32Array(change.length), new Float32Array(change.length)];
    sweepUpstream(context, (index, route, receiver) => {
      const height = change[index];
      const row = Math.floor(index / width);
      const store = (wantedM: number): void => {
        const units = wantedM * rows[4 * row + 3] * p.perAreaM2 * GROUND_UNITS_PER_M;
        change[index] = Math.floor(units + dither(hash(index % width, row, p.seed), 0)) / GROUND_UNITS_PER_M;
      };
      if (receiver < 0) {
        tops[index] = Math.max(height, p.seaLevelM);
        return store(
          route & SEA && p.alluvialSlope > 0
            ? p.seaLevelM - height + (DELTA_TOP * p.alluvialSlope) / rows[4 * row + 1]
            : 0,
        );
      }
      const lengthM = 1 / inverseLength(rows, row, directionOf(route));
      const flow = Math.max(discharge[index] * p.perDischarge, 1e-30);
      const talus = p.talusSlope * 2 ** (SOFT_TALUS * Math.min(hardness[index], 0));
      const loaded = 2 ** (COARSE_LOAD * hardness[index]) * Math.max(flow, p.leastFlow) ** -ALLUVIAL_CONCAVITY;
      const graded = Math.min(p.alluvialSlope * loaded, talus) * lengthM;
      const drop = height - tops[receiver];
      const aboveHead = p.headFlow / (Math.max(flow, 1e-12) * clamp((2 * drop) / lengthM, 0.3, 2));
      const power =
        ((p.cuttingM / lengthM) * flow ** p.concavity * 2 ** -hardness[index]) / (1 + aboveHead * aboveHead);
      const cut = Math.max((drop - graded) * incisionShare(power), drop - talus * lengthM, 0);
      const bank = graded + BACKFILL * rises[receiver];
      tops[index] = Math.max(height - cut, tops[receiver]);
      rises[index] = Math.max(bank - Math.max(drop - cut, 0), 0);
      store(p.alluvialSlope > 0 ? Math.max(-cut, bank - drop) : -cut);
    });
  },
});
