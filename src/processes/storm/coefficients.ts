/** Turns parameters in metres and seconds into the uniforms of Storm's passes, in the cells' units and for one step. */

import { type Grid, meanCellSizeM, type Rect, wholeRect } from '../../core/grid.ts';
import { clamp, radians } from '../../core/math.ts';
import { GROUND_UNITS_PER_M, MAX_GROUND, toGround, WATER_UNITS_PER_M } from '../../domain/cells.ts';
import { seaLevel } from '../../domain/map-parameters.ts';
import type { DrawdownUniforms } from './drawdown.ts';
import { faceLengthsM } from './faces.ts';
import type { FlowUniforms } from './flow.ts';
import type { StormParameters } from './parameters.ts';
import type { StageUniforms } from './stage.ts';
import { TALUS_INTERVAL } from './talus.ts';

const GRAVITY_M_PER_S2 = 9.81;
/** Faces that each obey Manning's law carry 2 × the mean of |cos θ|^1.5 times what the plane should, whichever way it tilts. */
const FACE_EXCESS = 1.113;
/** (dt·ω)² of the fastest wave on the grid. The scheme fails at 4 in still water, and sooner in running water. */
const MAX_WAVE_PHASE_SQUARED = 2.1;
/** Manning friction vanishes in deep water, so lakes lose this share of their flow a step instead, and come to rest. */
const LAKE_DAMPING = 0.04;
/** The volume of sediment that real water carries, for each volume of water × cells moved a step × slope. */
const NATURAL_CAPACITY = 0.2;
/** Wider cells hide steep ground, so water on them carries more, by this power of their size. It is fitted to real and generated maps. */
const HIDDEN_SLOPES = 0.23;
/** The depth, in rated cell sides, below which water is a sheet and not a stream. */
const SHEET_DEPTH_CELLS = 0.002;
/** Before the speed-up. At the defaults, a knob of rock loses about a third of its height in a thousand steps. */
const NATURAL_SPLASH = 3e-5;
/** Water runs into a void as if down this slope. */
const VOID_SLOPE = 0.05;
/** A deposit may stand this slope above its highest neighbour, or a level bed could never rise. */
const LIP_SLOPE = 0.005;

/**
 * The length of a step. Water crosses a cell in a time that grows as the root of its side. The flow pass keeps this
 * step stable at any depth and speed, so it never has to change. A surge divides it into sub-steps.
 */
export function stepSeconds(grid: Grid): number {
  return 2 * Math.sqrt(Math.min(...grid.cellSizeM) / GRAVITY_M_PER_S2);
}

/** A rate as water units a step. It is seldom whole, so the caller carries the remainder. */
export function waterPerStep(grid: Grid, mmPerHour: number): number {
  return (mmPerHour / 1000 / 3600) * stepSeconds(grid) * WATER_UNITS_PER_M;
}

/** Weights with which the four directions sum to the same conductance in every direction, for any shape of cell. */
function faceWeights([x, y]: readonly [number, number]): number[] {
  const cos2 = (x * x) / (x * x + y * y);
  const sin2 = 1 - cos2;
  const diagonal = 2 * cos2 * sin2;
  return [1 - 2 * diagonal * cos2, 1 - 2 * diagonal * sin2, diagonal, diagonal];
}

function boundsOf({ x, y, width, height }: Rect): number[] {
  return [x, y, x + width, y + height];
}

/** Where a window cuts through the map, the ground holds as it does at an open edge. */
function outletsOf(grid: Grid, { edges }: StormParameters, window: Rect): number[] {
  const border = boundsOf(wholeRect(grid));
  return boundsOf(window).map((line, side) => (edges === 'open' || line !== border[side] ? line - (side >> 1) : -1));
}

/** A window that leaves out a side of the map has no seam. */
function wrapOf(grid: Grid, { edges }: StormParameters, window: Rect): number {
  return Number(edges === 'wrapped' && window.width === grid.width);
}

/** For one of `substeps` in a step. `before` is how many the last one had. */
export function flowUniforms(
  grid: Grid,
  parameters: StormParameters,
  seed: number,
  window = wholeRect(grid),
  substeps = 1,
  before = substeps,
): FlowUniforms {
  const seconds = stepSeconds(grid) / substeps;
  const lengths = faceLengthsM(grid.cellSizeM);
  const weight = faceWeights(grid.cellSizeM);
  const gravity = lengths.map((length) => (GRAVITY_M_PER_S2 * (seconds / length) ** 2) / GROUND_UNITS_PER_M);
  const drag = GRAVITY_M_PER_S2 * (parameters.roughness * FACE_EXCESS) ** 2 * GROUND_UNITS_PER_M ** (4 / 3);
  return {
    weight,
    gravity,
    friction: lengths.map((length) => drag * length),
    waveDepth: MAX_WAVE_PHASE_SQUARED / gravity.reduce((sum, value, face) => sum + 4 * weight[face] * value, 0),
    damping: LAKE_DAMPING / substeps ** 2,
    rescale: before / substeps,
    wrap: wrapOf(grid, parameters, window),
    bounds: boundsOf(window),
    voidDrop: toGround(Math.min(VOID_SLOPE * meanCellSizeM(grid), 100)),
    seaLevel: seaLevel(parameters),
    seed,
  };
}

export function drawdownUniforms(
  grid: Grid,
  parameters: StormParameters,
  window: Rect,
  substeps: number,
): DrawdownUniforms {
  const { waveDepth, gravity, wrap, seaLevel, bounds } = flowUniforms(grid, parameters, 0, window);
  return { waveDepth, gravity, wrap, seaLevel, bounds, substeps };
}

export function stageUniforms(
  grid: Grid,
  parameters: StormParameters,
  step: Pick<StageUniforms, 'rain' | 'evaporation' | 'painted' | 'masked' | 'seed'>,
  window = wholeRect(grid),
): StageUniforms {
  const slope = Math.tan(radians(parameters.talusAngleDeg));
  const cellSizeM = meanCellSizeM(grid);
  const coarseness = cellSizeM / parameters.ratedCellM;
  // How many of the rated cell's steps one of these lasts.
  const steps = Math.sqrt(coarseness);
  const soilShare = Math.min((parameters.slumping / 100) * steps, 1) * (65536 / 8);
  // The steps that erode make up for the one that slumps.
  const rate = (percent: number): number =>
    1 - (1 - percent / 100) ** (steps * (parameters.slumping > 0 ? TALUS_INTERVAL / (TALUS_INTERVAL - 1) : 1));
  return {
    capacity:
      (NATURAL_CAPACITY * parameters.acceleration * steps * coarseness ** HIDDEN_SLOPES) /
      (cellSizeM * GROUND_UNITS_PER_M),
    perLength: faceLengthsM(grid.cellSizeM).map((length) => cellSizeM / length),
    sheetDepth: SHEET_DEPTH_CELLS * parameters.ratedCellM * GROUND_UNITS_PER_M,
    splash: NATURAL_SPLASH * parameters.acceleration,
    soilRate: rate(parameters.soilErodibility),
    rockRate: rate(parameters.soilErodibility / parameters.rockHardness),
    settleRate: rate(parameters.deposition),
    lip: toGround(Math.min(LIP_SLOPE * cellSizeM, 10)),
    seaLevel: seaLevel(parameters),
    raining: Number(parameters.raining && parameters.rainMmPerHour > 0),
    bounds: boundsOf(window),
    wrap: wrapOf(grid, parameters, window),
    outlets: outletsOf(grid, parameters, window),
    openEdges: outletsOf(grid, parameters, wholeRect(grid)),
    stableDrop: faceLengthsM(grid.cellSizeM).map((length) => clamp(toGround(length * slope), 1, 2 * MAX_GROUND)),
    soilShare: Math.round(soilShare),
    rockShare: Math.ceil(soilShare / parameters.rockHardness),
    ...step,
  };
}
