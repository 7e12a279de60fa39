/**
 * The parent's ground on the finer grid. It is bent a little, so that valleys leave the lines of the coarser grid, and
 * given bumps, from which new streams start. Each of the parent's streams is then cut along a straight line from its
 * cell to its receiver, so it still runs downhill and no pit forms. The coast is a contour of the parent's `side`, with
 * noise of this level's size.
 *
 * `base` is a second copy of the heights. `rivers` is log₂ of the catchment in m², which is the parent's on its streams.
 * `softness` is in doublings.
 */

import { FLOATS } from '../../compute/field.ts';
import { definePass, eachCell, type TwinContext } from '../../compute/pass.ts';
import { largestIn } from '../../compute/rounding.ts';
import { dither, hash } from '../../core/hash.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { solidFractal } from '../../core/noise.ts';
import { columnOn, interpolate, type WrappingSize } from '../../core/raster.ts';
import { COARSER, cubic, PLAN, wrappingSizeOf } from '../../domain/lookup.ts';
import { ROUTE_CONSTANTS, ROWS, STEP_X, STEP_Y } from '../../drainage/routes.ts';
import {
  columnInWorld,
  icedAt,
  LEVEL_CONSTANTS,
  LEVEL_UNIFORMS,
  noiseError,
  PARENT_UNIFORMS,
  placeOnParent,
} from './level.ts';
import { AXES, placeOf } from './place.ts';

export const BEND_FREQUENCY = 0.11;

const constants = {
  /** In waves to a cell. */
  BEND_FREQUENCY,
  BUMP_FREQUENCY: 0.3,
  /** In doublings. */
  SOFTNESS: 2.3,
  ICE_HARDENING: 0.5,
  /** Half of a channel's width, and the most of its floor's, in cells. */
  BED: 0.6,
  WIDEST_FLOOR: 1.2,
  /** A bank is at most this many times as steep as the ground around it. */
  BANK: 2.2,
  /** A steep channel lies this share of the rise over a cell below its floor. */
  NOTCH: 0.2,
  /** A hillside is buried from this flow to that, as log₂ of a count of cells, and its rills then cut so many doublings less. */
  APRON_HEAD: 2.5,
  APRON_FOOT: 4.5,
  APRON_HARDENING: 0.5,
  /** Erosion wears a coast down, so it starts this much further out. */
  LANDWARD: 0.45,
  LEAST_HEIGHT_M: 0.01,
} as const;

const kernel = {
  name: 'refine/enlarge',
  constants: { ...ROUTE_CONSTANTS, ...LEVEL_CONSTANTS, ...constants },
  fields: {
    surface: ['write', FLOATS],
    base: ['write', FLOATS],
    rivers: ['write', FLOATS],
    softness: ['write', FLOATS],
    coarser: ['read', COARSER],
    coarserFlow: ['read', COARSER],
    forms: ['read', PLAN],
    geology: ['read', PLAN],
    rows: ['read', ROWS],
    axes: ['read', AXES],
  },
  uniforms: {
    ...LEVEL_UNIFORMS,
    ...PARENT_UNIFORMS,
    /** In the parent's cells. */
    bend: 'f32',
    /** As a share of the rise over a cell. */
    bumps: 'f32',
    /** The same, but it differs from each cell to the next, which keeps rills off the lines of the grid. */
    jitter: 'f32',
    /** As a share of a cell. */
    knolls: 'f32',
    /** The share of all three that scree and soil bury at the foot of a slope. */
    buried: 'f32',
    iceLineM: 'f32',
    raggedness: 'f32',
    /** Half of a valley floor's width, as a share of the root of its catchment. */
    floorWidth: 'f32',
  },
} as const;

type Context = TwinContext<typeof kernel.fields, typeof kernel.uniforms, never>;

/** A cubic through the parent's land, or with a `way` of −1 its sea floor. The other side counts as sea level. */
function groundAt({ coarser, p }: Context, parent: WrappingSize, u: number, v: number, way: number): number {
  const groundM = way * cubic(parent, u, v, true, (cell) => Math.max(way * coarser[cell], way * p.seaLevelM));
  // Beyond the outermost cells, the slope runs on.
  const [east, south] = [p.wrap ? 0 : u - clamp(u, 0, parent.width - 1), v - clamp(v, 0, parent.height - 1)];
  if (east === 0 && south === 0) return groundM;
  return groundM + interpolate(parent, coarser, u, v) - interpolate(parent, coarser, u - 2 * east, v - 2 * south);
}

/** How far the parent's streams cut a cell, and the flow that they bring it, as log₂ of a count of cells. */
function channelAt(
  { coarser, coarserFlow, forms, p }: Context,
  parent: WrappingSize,
  { u, v, heightM, slope, cellM, cellFlow }: Record<'u' | 'v' | 'heightM' | 'slope' | 'cellM' | 'cellFlow', number>,
): { cutM: number; flow: number } {
  const { STREAM, RIVER, BED, WIDEST_FLOOR, BANK, NOTCH } = kernel.constants;
  const cellAt = (x: number, y: number): number => clamp(y, 0, parent.height - 1) * parent.width + columnOn(parent, x);
  const channel = { cutM: 0, flow: 0 };
  for (let k = 0; k < 9; k++) {
    const [x, y] = [Math.floor(u + 0.5) + (k % 3) - 1, Math.floor(v + 0.5) + Math.floor(k / 3) - 1];
    const source = cellAt(x, y);
    const [flow, direction] = [coarserFlow[source], forms[4 * source + 3]];
    if (flow - cellFlow <= STREAM || direction < 0) continue;
    const [stepX, stepY] = [STEP_X[direction], STEP_Y[direction]];
    const along = clamp(((u - x) * stepX + (v - y) * stepY) / (stepX * stepX + stepY * stepY), 0, 1);
    const away = Math.hypot((u - x - along * stepX) / p.ratio[0], (v - y - along * stepY) / p.ratio[1]);
    // A small stream is kept only where it has a hollow.
    const hollow = smoothstep(-0.1, 0.1, forms[4 * source + 1] / (forms[4 * source] + 1e-9));
    const weight =
      smoothstep(0, 1, flow - p.head) *
      Math.max(smoothstep(STREAM, RIVER, flow - cellFlow), smoothstep(STREAM, STREAM + 2, flow - cellFlow) * hollow) *
      (1 - smoothstep(1.25, 1.5, Math.max(Math.abs(u - x), Math.abs(v - y))));
    const [fromM, toM] = [coarser[source], Math.max(coarser[cellAt(x + stepX, y + stepY)], p.seaLevelM)];
    const gentle = 1 - smoothstep(0.01, 0.06, ((fromM - toM) * p.ratio[1]) / cellM);
    const floorCells = Math.min((p.floorWidth * 2 ** (0.5 * flow)) / cellM, WIDEST_FLOOR) * gentle;
    const bank = BANK * Math.max(away - BED - floorCells, 0) + NOTCH * (1 - gentle) * (away - 1);
    channel.cutM = Math.max(channel.cutM, weight * (heightM - mix(fromM, toM, along) - cellM * slope * bank));
    channel.flow = Math.max(channel.flow, weight * (1 - smoothstep(BED, BED + 0.3, away)) * (flow - cellFlow));
  }
  return channel;
}

export const enlarge = definePass({
  ...kernel,
  // An error in a place moves the ground by its steepest step, more at a shore. The flow changes by 2^20 across a bank.
  tolerance: ({ coarser, p }, field) =>
    noiseError(p) * (field === 'rivers' ? 100 : field === 'softness' ? 8 : 2 * largestIn(coarser)),
  twin(context) {
    const { surface, base, rivers, softness, coarserFlow, forms, geology, rows, axes, p, width, rect } = context;
    const { BUMP_FREQUENCY, SOFTNESS, ICE_HARDENING, STEEPEST, HILLSLOPE, LEAST_HEIGHT_M } = kernel.constants;
    const parent = wrappingSizeOf(p.parentSize, p.wrap);
    eachCell(rect, width, (index, x, y) => {
      const place = placeOf(axes, x, y);
      const [cellM, cellFlow] = [1 / rows[4 * y + 1], Math.log2(rows[4 * y + 3])];
      const straight = placeOnParent(p, x, y);
      // The coast is not bent, so that it stays where it is at every size.
      const offCoast = interpolate(parent, forms, ...straight, 2, 4) ** 2;
      const bendAlong = (cell: number, axis: number): number => {
        const inWorld = cell + p.corner[axis] + 0.5;
        const inset = axis === 0 && p.period[1] > 0 ? 9 : Math.min(inWorld, p.worldSize[axis] - inWorld);
        const wave = solidFractal(place, BEND_FREQUENCY * p.cellsPerUnit, 1, 1, p.levelSeed + axis);
        return p.bend * offCoast * clamp(inset / 6, 0, 1) * wave;
      };
      const [u, v] = [straight[0] + bendAlong(x, 0), straight[1] + bendAlong(y, 1)];
      const [slope, inland] = [interpolate(parent, forms, u, v, 0, 4), interpolate(parent, forms, u, v, 2, 4)];
      const bump = solidFractal(place, BUMP_FREQUENCY * p.cellsPerUnit, 1, 1, p.levelSeed + 2);
      const side = inland + p.raggedness * (1 - inland * inland) * (bump + constants.LANDWARD);
      const shore = Math.min(3 * Math.abs(side), 1);
      const groundM = groundAt(context, parent, u, v, side > 0 ? 1 : -1);
      let [heightM, soft, flow] = [0, 0, 0];
      if (side > 0) {
        const [weak, province, outcrop] = [0, 1, 2].map((lane) => interpolate(parent, geology, u, v, lane, 4));
        const iced = icedAt(groundM, p.iceLineM, province);
        const parentFlow = interpolate(parent, coarserFlow, u, v) - cellFlow;
        const buried =
          p.buried *
          smoothstep(constants.APRON_HEAD, constants.APRON_FOOT, parentFlow) *
          (1 - smoothstep(p.bareSlope - 0.2, p.bareSlope + 0.1, slope));
        soft = SOFTNESS * weak + outcrop - 0.3 * bump - ICE_HARDENING * iced - constants.APRON_HARDENING * buried;
        const knolls = p.knolls * iced * smoothstep(0.03, 0.25, slope) * 2 ** outcrop;
        // Hard rock keeps clean faces.
        const rugged = smoothstep(-0.3, 0.4, weak + 0.5 * outcrop);
        const jitter = (0.12 + rugged) * (dither(hash(columnInWorld(p, x), y + p.corner[1], p.levelSeed), 1) - 0.5);
        const bumpM =
          (1 - buried) *
          cellM *
          (bump * knolls + Math.min(slope, STEEPEST) * (p.bumps * rugged * bump + p.jitter * jitter));
        const channel = channelAt(context, parent, { u, v, heightM: groundM + bumpM, slope, cellM, cellFlow });
        const aboveM = Math.max(groundM - p.seaLevelM, LEAST_HEIGHT_M);
        heightM = Math.max(groundM, p.seaLevelM + LEAST_HEIGHT_M) + Math.max(bumpM - channel.cutM, -0.7 * aboveM);
        heightM -= (1 - shore) * (heightM - p.seaLevelM);
        flow = shore * Math.max(channel.flow, clamp(parentFlow - 1, 0, HILLSLOPE));
      } else {
        const depthM = Math.max(p.seaLevelM - groundM, LEAST_HEIGHT_M);
        const bumpM = p.raggedness * cellM * Math.min(slope, STEEPEST) * bump;
        heightM = p.seaLevelM - shore * Math.max(depthM - bumpM, 0.3 * depthM);
      }
      surface[index] = heightM;
      base[index] = heightM;
      rivers[index] = cellFlow + flow;
      softness[index] = soft * shore;
    });
  },
});
