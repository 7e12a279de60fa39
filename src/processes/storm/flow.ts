/**
 * Water flow: the local-inertial shallow-water equation, on each face by itself,
 *
 *   ∂u/∂t = r · (g · surface slope − g n² u|u| / h^(4/3)),
 *
 * with friction solved implicitly and h the depth over the higher bed. The factor r changes only how fast a flow
 * reaches Manning's speed, never that speed. It is 1 in calm, shallow water. It falls where a wave would otherwise
 * outrun the step, and rises where fast water would break into roll waves. That keeps one step stable at any depth.
 * A surge of deep water would be held back by it, so `surge.ts` then divides the step.
 *
 * The sea is a dry bed at sea level, and a void is a dry bed a little below its neighbour.
 */

import { definePass, type UniformValues } from '../../compute/pass.ts';
import { dither, hash } from '../../core/hash.ts';
import { clamp } from '../../core/math.ts';
import { CELL_CONSTANTS, CELLS, emptyCell, loadCell, MAX_WATER, VOID, WATER_SHIFT } from '../../domain/cells.ts';
import { FACES, FLOW_UNITS, highFace, lowFace, packFaces } from './faces.ts';

/** The most that a cell gives in a step. A flood wave is 5/3 as fast as its water, and must not skip a cell. */
const OUTFLOW_BUDGET = 0.625;
/**
 * A face sees only itself, so it keeps this much of its last flow and takes an eighth of the budget that the upwind
 * cell has left. The eight faces then never sum past the budget, while a lone channel can still use most of it.
 */
const FLOW_KEPT = 0.9375;
/** Roll waves grow where waves are slower than √(10/9) of the water's speed. */
const ROLL_WAVE_MARGIN = 1.25;
/** A cell takes in nothing once it holds this much sediment (4,096 m). */
const MAX_SEDIMENT = 2 ** 28;

const uniforms = {
  /** The share of a face's speed that is carried over from cell to cell. */
  weight: 'vec4f',
  /** g·dt²/L², a ground unit. */
  gravity: 'vec4f',
  /** g·n²·L, for depths in ground units. */
  friction: 'vec4f',
  /** The depth, in ground units, whose waves cross a cell as fast as a step allows. */
  waveDepth: 'f32',
  /** The share of their flow that lakes lose. */
  damping: 'f32',
  /** This step's length over that of the one which left the flows. */
  rescale: 'f32',
  wrap: 'u32',
  /** The cells that water may move between: the first column and row, and those after the last. */
  bounds: 'vec4i',
  voidDrop: 'i32',
  seaLevel: 'i32',
  seed: 'u32',
} as const;
export type FlowUniforms = UniformValues<typeof uniforms>;

interface Column {
  bed: number;
  depth: number;
  /** How near the cell is to holding all the water or sediment that it can, from 0 to 1. */
  fullness: number;
  spare: number;
}

const scratch = emptyCell();

function loadColumn(cells: Uint32Array, index: number, seaLevel: number, column: Column): void {
  const cell = loadCell(cells, index, scratch);
  column.bed = cell.ground === VOID ? VOID : Math.max(cell.ground, seaLevel);
  column.depth = cell.water >>> WATER_SHIFT;
  column.fullness = Math.max(cell.water / MAX_WATER, cell.sediment / MAX_SEDIMENT);
  column.spare = Math.max(OUTFLOW_BUDGET - (FLOW_KEPT * cell.outflow) / 256, 0) / 8;
}

function nextFlow(a: Column, b: Column, face: number, flow: number, rounding: number, p: FlowUniforms): number {
  if (a.bed === VOID && b.bed === VOID) return 0;
  const bedA = a.bed === VOID ? b.bed - p.voidDrop : a.bed;
  const bedB = b.bed === VOID ? a.bed - p.voidDrop : b.bed;
  const drop = bedA + a.depth - (bedB + b.depth);
  const depth = Math.max(bedA + a.depth, bedB + b.depth) - Math.max(bedA, bedB);
  if (depth <= 0) return 0;

  // Speeds are in face lengths a step. Only the water above the higher bed moves, but the flow is a share of all of it.
  const share = flow / FLOW_UNITS;
  const speed = (p.rescale * share * Math.max(flow > 0 ? a.depth : b.depth, depth)) / (depth * p.weight[face]);
  const wave = Math.min(Math.max(depth, (ROLL_WAVE_MARGIN * speed * speed) / p.gravity[face]), p.waveDepth);
  const response = wave / depth;
  const pushed = speed + response * p.gravity[face] * drop;
  const damping = 1 + p.damping * Math.min(depth / p.waveDepth, 1) ** 2;
  const drag = (response * p.friction[face]) / (depth * Math.cbrt(depth));
  const slowed = (2 * Math.abs(pushed)) / (damping + Math.sqrt(damping * damping + 4 * drag * Math.abs(pushed)));

  const [from, to, sign] = pushed > 0 ? [a, b, 1] : [b, a, -1];
  const wanted = (slowed * p.weight[face] * depth) / Math.max(from.depth, depth);
  const budget = FLOW_KEPT * Math.max(share * sign, 0) + from.spare;
  const spare = (1 - to.fullness) / (8 * from.fullness + 1e-9);
  return sign * Math.floor(clamp(Math.min(wanted, spare), 0, budget) * FLOW_UNITS + rounding);
}

export const flow = definePass({
  name: 'storm/flow',
  constants: { ...CELL_CONSTANTS, FLOW_UNITS, OUTFLOW_BUDGET, FLOW_KEPT, ROLL_WAVE_MARGIN, MAX_SEDIMENT },
  fields: { cells: ['read', CELLS], axisFlow: ['update', FACES], diagonalFlow: ['update', FACES] },
  uniforms,
  rowsPerThread: 16,
  skips: true,
  // A float that differs in its last bits may round to the next 65,536th.
  tolerance: 1,
  twin({ cells, axisFlow, diagonalFlow, p, width, rect }) {
    const [nw, ne, sw, se] = Array.from({ length: 4 }, (): Column => ({ bed: 0, depth: 0, fullness: 0, spare: 0 }));
    for (let y = rect.y; y < rect.y + rect.height; y++) {
      for (let x = rect.x; x < rect.x + rect.width; x++) {
        const index = y * width + x;
        const within = x >= p.bounds[0] && y >= p.bounds[1];
        const east = !within ? 0 : x + 1 < p.bounds[2] ? 1 : p.wrap ? 1 - width : 0;
        const south = within && y + 1 < p.bounds[3] ? width : 0;
        loadColumn(cells, index, p.seaLevel, nw);
        loadColumn(cells, index + east, p.seaLevel, ne);
        loadColumn(cells, index + south, p.seaLevel, sw);
        loadColumn(cells, index + south + east, p.seaLevel, se);
        const bits = hash(x, y, p.seed);
        const axes = axisFlow[index];
        const diagonals = diagonalFlow[index];
        axisFlow[index] = packFaces(
          east && nextFlow(nw, ne, 0, lowFace(axes), dither(bits, 0), p),
          south && nextFlow(nw, sw, 1, highFace(axes), dither(bits, 1), p),
        );
        diagonalFlow[index] = packFaces(
          east && south && nextFlow(nw, se, 2, lowFace(diagonals), dither(bits, 2), p),
          east && south && nextFlow(ne, sw, 3, highFace(diagonals), dither(bits, 3), p),
        );
      }
    }
  },
});
