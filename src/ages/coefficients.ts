/** Turns parameters in metres and years into the uniforms of Ages' passes, for one step. */
import { GROUND_UNITS_PER_M, MAX_GROUND, toGround } from '../core/cells.ts';
import { cellAreaM2, type Grid } from '../core/grid.ts';
import { seaLevel } from '../core/map-parameters.ts';
import { radians } from '../core/math.ts';
import type { MapScale } from '../core/parameters.ts';
import type { UniformValues } from '../core/pass.ts';
import { routeUniforms } from '../drainage/network.ts';
import { metresPerSecond } from '../drainage/parameters.ts';
import type { incise } from './incise.ts';
import { type AgesParameters, alluvialSlope } from './parameters.ts';
import type { rock } from './rock.ts';
import type { shift } from './shift.ts';

/** Q₀, in m³/s: a metre of yearly rain on 1 km². */
const REFERENCE_DISCHARGE = metresPerSecond(1000) * 1e6;
/** Eight faces that each pass this share of drop ÷ length² give the diffusion equation on square cells. */
const CREEP_WEIGHT = 0.5;
/** The share of its drop by which a fresh deposit spreads in a step, in 65,536ths. */
const SPREAD = 5000;
/** About how many regions of hard and soft rock there are across the map. */
const REGIONS = 5;
/** A step raises no ground by more than the whole range of heights, at the most that paint can multiply it. */
const MAX_UPLIFT = MAX_GROUND / 2;

export function upliftM({ upliftMmPerYear, yearsPerStep }: AgesParameters): number {
  return Math.min((upliftMmPerYear / 1000) * yearsPerStep, MAX_UPLIFT / GROUND_UNITS_PER_M);
}

export function shiftUniforms(parameters: AgesParameters, masked: number): UniformValues<typeof shift.uniforms> {
  return {
    ...routeUniforms(parameters),
    seaLevel: seaLevel(parameters),
    uplift: upliftM(parameters) * GROUND_UNITS_PER_M,
    creep: parameters.creepM2PerYear * parameters.yearsPerStep * CREEP_WEIGHT * 65536,
    talus: Math.tan(radians(parameters.talusAngleDeg)) * GROUND_UNITS_PER_M,
    soil: toGround(parameters.soilDepthM),
    masked,
    spread: parameters.alluviumPercent > 0 ? SPREAD : 0,
  };
}

export function rockUniforms(
  { cellSizeM }: Grid,
  { extentM }: MapScale,
  parameters: AgesParameters,
  raisedM: number,
): UniformValues<typeof rock.uniforms> {
  const dip = Math.tan(radians(parameters.strataDipDeg));
  const direction = radians(parameters.strataDipDirectionDeg);
  return {
    regionsPerCell: cellSizeM.map((side) => (REGIONS * side) / extentM),
    variety: Math.log2(parameters.rockVariety),
    contrast: Math.log2(parameters.strataContrast),
    bedsPerM: 0.7 / parameters.strataThicknessM,
    dipM: [dip * Math.sin(direction) * cellSizeM[0], -dip * Math.cos(direction) * cellSizeM[1]],
    raisedM,
  };
}

export function inciseUniforms(
  grid: Grid,
  scale: MapScale,
  parameters: AgesParameters,
): UniformValues<typeof incise.uniforms> {
  return {
    ...routeUniforms(parameters),
    perDischarge: 1 / REFERENCE_DISCHARGE,
    cuttingM: (parameters.incisionMmPerYear / 1000) * parameters.yearsPerStep,
    concavity: parameters.concavity,
    alluvialSlope: (alluvialSlope(scale) * parameters.alluviumPercent) / 100,
    talusSlope: Math.tan(radians(parameters.talusAngleDeg)),
    leastFlow: (0.1 * cellAreaM2(grid)) / 1e6,
  };
}
