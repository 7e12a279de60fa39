/**
 * Brings the ground to a level along a line or within an outline, and joins that to the ground around it with dissected
 * sides. A side is wider where it has further to climb. Places are in metres from the map's north-west corner, so a
 * shape is the same at any cell size.
 */

import type { FieldType } from '../../compute/field.ts';
import { definePass, eachCell, type UniformValues } from '../../compute/pass.ts';
import { largestIn, ulps, wholeUnits } from '../../compute/rounding.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { fractal } from '../../core/noise.ts';
import {
  emptyCell,
  GROUND_UNITS_PER_M,
  loadCell,
  MAX_WATER,
  storeCell,
  toGround,
  WATER_SHIFT,
} from '../../domain/cells.ts';
import { unmaskedShareSampler } from '../../domain/mask.ts';
import { DAB_COUNTERS, moveGround, SCULPT_CONSTANTS, SCULPT_FIELDS } from '../brushes/move.ts';
import { RAVINE_CONSTANTS, ravinesAt } from './ravines.ts';

/** Each texel is a point's place and its level. Any length will do, and a check of the pass takes this. */
export const LINE: FieldType<'rgba32float'> = { format: 'rgba32float', coarse: () => ({ width: 6, height: 1 }) };

/** A channel only cuts. The outline of the last two is closed. */
export const MOULDS = { LINE_MOULD: 0, CHANNEL_MOULD: 1, PLATEAU_MOULD: 2, LAKE_MOULD: 3 } as const;

const uniforms = {
  kind: 'u32',
  /** The column at which the line's places start. It is not 0 for a copy across a seam. */
  west: 'i32',
  cellSizeM: 'vec2f',
  /** The first of the points that matter, and the last. */
  points: 'vec2i',
  /** How far the level part reaches from the line, and its slope away from it. A lake has it only as a dam. */
  floorM: 'f32',
  crossSlope: 'f32',
  /** A side's least and greatest width, and the mean slope that it keeps between those. */
  sideM: 'vec2f',
  slope: 'f32',
  /** From 0, for a side that starts level, to 1, for one that starts at its steepest. */
  sharpness: 'f32',
  /** How deep the ravines are, as a share of what a side allows, and how far apart. */
  ravines: 'f32',
  waveM: 'f32',
  /** How far the edge of the level part strays, in broad bends and with each ravine. */
  wanderM: 'f32',
  lobeM: 'f32',
  /** A lake's depth, how far from its shore it reaches that, and how far its dam stands above the water. */
  depthM: 'f32',
  shelfM: 'f32',
  freeboardM: 'f32',
  seaLevel: 'i32',
  seed: 'u32',
} as const;
export type MouldUniforms = UniformValues<typeof uniforms>;

interface Nearest {
  /** Less than 0 within an outline. */
  readonly awayM: number;
  readonly levelM: number;
  readonly way: readonly number[];
}

/** Away from the line, its parts are blended by their distance, so that a bend leaves no step. */
export function nearestOn(line: Float32Array, p: MouldUniforms, x: number, y: number): Nearest {
  const reachM = p.floorM + p.sideM[1] + p.wanderM;
  let [awayM, ownM, sumM, weights, wayX, wayY, inside] = [1e30, 0, 0, 1e-20, 0, 0, false];
  for (let word = 4 * p.points[0]; word < 4 * p.points[1]; word += 4) {
    const [fromX, fromY] = [x - line[word], y - line[word + 1]];
    const [alongX, alongY] = [line[word + 4] - line[word], line[word + 5] - line[word + 1]];
    const t = clamp((fromX * alongX + fromY * alongY) / (alongX * alongX + alongY * alongY + 1e-12), 0, 1);
    const [offX, offY] = [fromX - t * alongX, fromY - t * alongY];
    const distanceM = Math.sqrt(offX * offX + offY * offY);
    const levelM = mix(line[word + 2], line[word + 6], t);
    if (y < line[word + 1] !== y < line[word + 5] && fromX < (fromY * alongX) / alongY) inside = !inside;
    if (distanceM < awayM) [awayM, ownM] = [distanceM, levelM];
    const share = distanceM / reachM;
    const root = Math.max(1 - share, 0) / (share * share + 1e-6);
    weights += root * root;
    sumM += root * root * levelM;
    wayX += (root * root * offX) / (distanceM + 1e-6);
    wayY += (root * root * offY) / (distanceM + 1e-6);
  }
  const closed = p.kind >= MOULDS.PLATEAU_MOULD;
  const blend = closed ? 0 : smoothstep(p.floorM, 2 * p.floorM + p.cellSizeM[0], awayM);
  return {
    awayM: closed && inside ? -awayM : awayM,
    levelM: mix(ownM, sumM / weights, blend),
    way: [wayX / weights, wayY / weights],
  };
}

function shapedM(p: MouldUniforms, x: number, y: number, { awayM, levelM, way }: Nearest, groundM: number): number {
  const lake = p.kind === MOULDS.LAKE_MOULD;
  const place = [x / p.waveM, y / p.waveM];
  const swell = fractal(0.6 * place[0], 0.6 * place[1], 4, 0.55, p.seed);
  const edgeM = awayM - p.wanderM * clamp(lake ? swell : 0.5 + swell, lake ? -1 : 0, 1);
  if (lake && edgeM < 0) return levelM - p.depthM * (1 - Math.max(1 + edgeM / p.shelfM, 0) ** 2);
  const dam = lake ? 1 - smoothstep(2 * p.freeboardM, 5 * p.freeboardM, groundM - levelM) : 1;
  const footM = lake ? levelM + p.freeboardM * Math.min((3 * edgeM) / p.floorM, 1) : levelM;
  const ownM = footM + p.crossSlope * clamp(awayM, 0, p.sideM[0]);
  const cell = Math.max(p.cellSizeM[0], p.cellSizeM[1]) / p.waveM;
  const spurs = edgeM > 0 && p.ravines > 0 ? ravinesAt(place, way, cell, p.seed + 8) : 0;
  // The level part reaches into the ravines of ground above it, and out along the spurs of ground below.
  const lobe = clamp(0.5 - 0.5 * spurs * clamp((groundM - ownM) / p.freeboardM, -1, 1), 0, 1);
  const outM = Math.max(edgeM - dam * p.floorM - p.lobeM * lobe, 0);
  const widthM = clamp(Math.abs(groundM - ownM) / p.slope, p.sideM[0], p.sideM[1]);
  const t = Math.min(Math.max((outM * (1 + 0.45 * clamp(swell, -1, 1))) / widthM, outM / (p.sideM[1] - p.lobeM)), 1);
  const share = mix(t * t * (3 - 2 * t), t * (2 - t), p.sharpness);
  const heightM = mix(ownM, groundM, share) + p.ravines * Math.abs(groundM - ownM) * share * (1 - share) * spurs;
  return p.kind === MOULDS.CHANNEL_MOULD ? Math.min(heightM, groundM) : heightM;
}

export const mould = definePass({
  name: 'shapes/mould',
  constants: { ...SCULPT_CONSTANTS, ...RAVINE_CONSTANTS, ...MOULDS },
  fields: { ...SCULPT_FIELDS, line: ['read', LINE] },
  uniforms,
  counters: DAB_COUNTERS,
  // Each octave of ravines magnifies the error in the way of the slope. Water has finer units than ground.
  tolerance: ({ line, cells, p }) => {
    const highest = largestIn(new Int32Array(cells.buffer), 0, 4);
    const scale = p.kind === MOULDS.LAKE_MOULD ? 2 ** WATER_SHIFT : 1;
    return scale * wholeUnits(ulps(56, Math.max(highest, GROUND_UNITS_PER_M * largestIn(line, 2, 4))));
  },
  twin(context) {
    const { cells, cellsNext, line, p, count, width, rect } = context;
    const [cell, freedomAt] = [emptyCell(), unmaskedShareSampler(context.mask, context)];
    eachCell(rect, width, (index, column, row) => {
      const [x, y] = [(column - p.west + 0.5) * p.cellSizeM[0], (row + 0.5) * p.cellSizeM[1]];
      const nearest = nearestOn(line, p, x, y);
      const groundM = loadCell(cells, index, cell).ground / GROUND_UNITS_PER_M;
      if (nearest.awayM < p.floorM + p.sideM[1] + p.wanderM) {
        const freedom = freedomAt(column, row);
        moveGround(cell, (shapedM(p, x, y, nearest, groundM) - groundM) * GROUND_UNITS_PER_M * freedom, count);
        if (p.kind === MOULDS.LAKE_MOULD && nearest.awayM < p.wanderM && freedom === 1 && cell.ground > p.seaLevel) {
          const depth = clamp(toGround(nearest.levelM) - cell.ground, 0, MAX_WATER >>> WATER_SHIFT) * 2 ** WATER_SHIFT;
          count.poured(Math.max(depth - cell.water, 0));
          cell.water = Math.max(cell.water, depth);
        }
      }
      storeCell(cellsNext, index, cell);
    });
  },
});
