/**
 * Streams cut V-shaped valleys into the slopes that they run down. Each follows its cells' line, smoothed, and has straight
 * banks, so two that meet leave a sharp spur between them. One begins where catchment and slope pass a threshold, and is
 * never deeper than a share of its fall below, so it fades out at the foot of the slope.
 */
import { FLOATS, UINTS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { fractal } from '../../core/noise.ts';
import {
  directionOf,
  Neighbours,
  OUTLET,
  ROUTE_CONSTANTS,
  SEA,
  STEP_X,
  STEP_Y,
  SUBMERGED,
} from '../../drainage/routes.ts';
import { LANES } from '../refine/level.ts';

const SEARCH_CELLS = 7;

const LINE_CONSTANTS = {
  SEARCH_CELLS,
  /** A stream's fall is taken over so many cells, and its line is the mean of so many. */
  REACH_CELLS: 6,
  SMOOTHED_CELLS: 3,
  /** Heads and depths differ by so many doublings from one province to another. */
  HEAD_VARIETY: 5,
  DEPTH_VARIETY: 2,
  /** With heads smaller by more doublings than this, ravines would lie side by side as a comb. */
  DENSEST: 0.8,
  /** On this slope, a ravine begins with `headM2`. */
  USUAL_SLOPE: 0.5,
  /** It has half of its depth with about so many more heads' worth of catchment. */
  DEEPENING: 3,
  /** A gentler stream builds a floor instead. */
  FLOOR_SLOPE: 0.16,
  /** With this many heads' worth of catchment it keeps a channel even there, at most so many times as deep as its fall. */
  CHANNEL_HEADS: 3,
  CHANNEL_FALLS: 1.5,
  /** A narrower bank would leave a string of beads. In cells. */
  NARROWEST: 1.5,
} as const;

/** `lines` holds the way from a cell to its stream's line, the depth, and its direction + its bank's width ÷ the search's. */
export const thalwegs = definePass({
  name: 'world/thalwegs',
  constants: { ...ROUTE_CONSTANTS, ...LINE_CONSTANTS },
  fields: { lines: ['write', LANES], routes: ['read', UINTS], filled: ['read', FLOATS], discharge: ['read', FLOATS] },
  uniforms: {
    wrap: 'u32',
    seed: 'u32',
    seaLevelM: 'f32',
    cellM: 'f32',
    provinceCells: 'f32',
    headM2: 'f32',
    /** The power of the slope by which a head's catchment falls. */
    steepening: 'f32',
    depthM: 'f32',
    channelM: 'f32',
    /** The most of its fall that it may be deep. */
    fall: 'f32',
    /** The width of a bank at the head, and the power of the catchment by which that grows. */
    bankCells: 'f32',
    widening: 'f32',
  },
  // Powers of a noise, which is good to a few ULPs of its place.
  tolerance: ({ p, width, height }) => ulps(64 + (16 * (width + height)) / p.provinceCells, 8 + 2 * p.depthM),
  twin(context) {
    const { lines, routes, filled, discharge, p, width, rect } = context;
    const { REACH_CELLS, SMOOTHED_CELLS, HEAD_VARIETY, USUAL_SLOPE, DEEPENING, NARROWEST, FLOOR_SLOPE } =
      LINE_CONSTANTS;
    const lattice = new Neighbours(context, p.wrap);
    eachCell(rect, width, (index, x, y) => {
      let [below, east, south, depthM, heads] = [index, 0, 0, 0, 0];
      for (let step = 0; step < REACH_CELLS; step++) {
        if (step < SMOOTHED_CELLS) [east, south] = [east + (below % width) - x, south + Math.floor(below / width) - y];
        if (!(routes[below] & OUTLET)) below = lattice.receiver(below, routes[below]);
      }
      if (!(routes[index] & (OUTLET | SEA | SUBMERGED))) {
        const fallM = Math.max(filled[index], p.seaLevelM) - Math.max(filled[below], p.seaLevelM);
        const slope = Math.max(fallM / (REACH_CELLS * p.cellM), 1e-6);
        const weak = fractal((x + 0.5) / p.provinceCells, (y + 0.5) / p.provinceCells, 2, 0.6, p.seed + 32);
        const doublings = HEAD_VARIETY * weak + p.steepening * Math.log2(slope / USUAL_SLOPE);
        heads = (Math.max(discharge[index], 0) / p.headM2) * 2 ** Math.min(doublings, LINE_CONSTANTS.DENSEST);
        depthM =
          (Math.min(p.depthM * 2 ** (LINE_CONSTANTS.DEPTH_VARIETY * weak), p.fall * fallM) * Math.max(heads - 1, 0)) /
          (heads + DEEPENING);
        depthM *= smoothstep(0.3 * FLOOR_SLOPE, FLOOR_SLOPE, slope);
        const { CHANNEL_FALLS, CHANNEL_HEADS } = LINE_CONSTANTS;
        const river = smoothstep(CHANNEL_HEADS, 4 * CHANNEL_HEADS, discharge[index] / p.headM2);
        depthM = Math.max(depthM, Math.min(p.channelM, CHANNEL_FALLS * fallM) * river);
      }
      const bank = clamp(p.bankCells * (heads + 1e-6) ** p.widening, NARROWEST, SEARCH_CELLS - 1);
      const way = (directionOf(routes[index]) & 7) + bank / SEARCH_CELLS;
      lines.set([east / SMOOTHED_CELLS, south / SMOOTHED_CELLS, depthM, way], 4 * index);
    });
  },
});

export const ravines = definePass({
  name: 'world/ravines',
  constants: { ...ROUTE_CONSTANTS, SEARCH_CELLS },
  fields: { surface: ['update', FLOATS], lines: ['read', LANES] },
  uniforms: { wrap: 'u32', seaLevelM: 'f32' },
  // A depth times a distance, and a height.
  tolerance: ({ surface, lines }) => ulps(4, largestIn(surface)) + ulps(64, largestIn(lines)),
  twin({ surface, lines, p, width, height, rect }) {
    eachCell(rect, width, (index, column, row) => {
      let cutM = 0;
      for (let y = Math.max(row - SEARCH_CELLS, 0); y <= Math.min(row + SEARCH_CELLS, height - 1); y++) {
        for (let x = Math.max(column - SEARCH_CELLS, 0); x <= Math.min(column + SEARCH_CELLS, width - 1); x++) {
          const line = 4 * (y * width + x);
          if (lines[line + 2] <= 0) continue;
          const k = Math.floor(lines[line + 3]);
          const next = 4 * (clamp(y + STEP_Y[k], 0, height - 1) * width + clamp(x + STEP_X[k], 0, width - 1));
          const east = x - column + lines[line];
          const south = y - row + lines[line + 1];
          const spanX = STEP_X[k] + lines[next] - lines[line];
          const spanY = STEP_Y[k] + lines[next + 1] - lines[line + 1];
          const along = clamp(-(east * spanX + south * spanY) / (spanX * spanX + spanY * spanY + 1e-6), 0, 1);
          const bank = SEARCH_CELLS * mix(lines[line + 3] - k, lines[next + 3] - Math.floor(lines[next + 3]), along);
          const away = Math.sqrt((east + along * spanX) ** 2 + (south + along * spanY) ** 2);
          cutM = Math.max(cutM, mix(lines[line + 2], lines[next + 2], along) * (1 - away / bank));
        }
      }
      surface[index] -= Math.min(cutM, 0.5 * Math.max(surface[index] - p.seaLevelM, 0));
    });
  },
});
