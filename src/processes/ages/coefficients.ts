/** Turns parameters in metres and years into the uniforms of Ages' passes, for one step. */

import type { UniformValues } from '../../compute/pass.ts';
import { cellAreaM2, type Grid } from '../../core/grid.ts';
import { radians } from '../../core/math.ts';
import { GROUND_UNITS_PER_M, toGround } from '../../domain/cells.ts';
import { seaLevel } from '../../domain/map-parameters.ts';
import type { MapScale } from '../../domain/parameters.ts';
import { routeUniforms } from '../../drainage/network.ts';
import { metresPerSecond } from '../../drainage/parameters.ts';
import { type CreepLevel, faceTable } from './creep.ts';
import type { incise } from './incise.ts';
import { type AgesParameters, alluvialSlope } from './parameters.ts';
import type { rock } from './rock.ts';
import type { upliftAndCreep } from './uplift-creep.ts';

/** Q₀, in m³/s: a metre of yearly rain on 1 km². */
const REFERENCE_DISCHARGE = metresPerSecond(1000) * 1e6;
/** The share of its drop by which a fresh deposit spreads in a step, in 65,536ths. */
const SPREAD = 5000;
/** About how many regions of hard and soft rock there are across the map. */
const REGIONS = 5;
/** Ground is raised before it is cut, so it needs this much capacity under the height limit, times what paint adds. */
const MAX_UPLIFT_M = 1000;
/** They raise more than the whole range of heights, so the ground at their end owes nothing to the time before them. */
const MAX_SUBSTEPS = 16;

export function upliftM({ upliftMmPerYear, yearsPerStep }: AgesParameters): number {
  return (upliftMmPerYear / 1000) * yearsPerStep;
}

/** A step that raises much is run as several. Uplift, creep and cutting all get the same time, which keeps their balance. */
export function substepsOf(parameters: AgesParameters): { count: number; parameters: AgesParameters } {
  const needed = Math.max(Math.ceil(upliftM(parameters) / MAX_UPLIFT_M), 1);
  return {
    count: Math.min(needed, MAX_SUBSTEPS),
    parameters: { ...parameters, yearsPerStep: parameters.yearsPerStep / needed },
  };
}

/** Talus and deposits move only in a step's `last` call. */
export function shiftUniforms(
  parameters: AgesParameters,
  { stride, share }: CreepLevel,
  { last, masked, seed }: { last: boolean; masked: boolean; seed: number },
): UniformValues<typeof upliftAndCreep.uniforms> {
  return {
    ...routeUniforms(parameters),
    seaLevel: seaLevel(parameters),
    stride,
    uplift: share * upliftM(parameters) * GROUND_UNITS_PER_M,
    soil: toGround(parameters.soilDepthM),
    masked: Number(masked),
    spread: last && parameters.alluviumPercent > 0 ? SPREAD : 0,
    seed,
  };
}

export function shiftFaces(grid: Grid, parameters: AgesParameters, level: CreepLevel, last: boolean): Uint32Array {
  const { creepM2PerYear, yearsPerStep, talusAngleDeg } = parameters;
  const talusSlope = last ? Math.tan(radians(talusAngleDeg)) : Infinity;
  return faceTable(grid, level.stride, creepM2PerYear * yearsPerStep * level.share, talusSlope);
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
    wrap: Number(parameters.edges === 'wrapped'),
    regionsPerCell: cellSizeM.map((side) => (REGIONS * side) / extentM),
    variety: Math.log2(parameters.rockVariety),
    contrast: Math.log2(parameters.strataContrast),
    bedsPerM: 0.7 / parameters.strataThicknessM,
    dipM: [dip * Math.sin(direction) * cellSizeM[0], -dip * Math.cos(direction) * cellSizeM[1]],
    folding: parameters.strataFoldPercent / 100,
    raisedM,
  };
}

export function inciseUniforms(
  grid: Grid,
  scale: MapScale,
  parameters: AgesParameters,
  seed: number,
): UniformValues<typeof incise.uniforms> {
  return {
    ...routeUniforms(parameters),
    perDischarge: 1 / REFERENCE_DISCHARGE,
    cuttingM: (parameters.incisionMmPerYear / 1000) * parameters.yearsPerStep,
    concavity: parameters.concavity,
    alluvialSlope: (alluvialSlope(scale) * parameters.alluviumPercent) / 100,
    talusSlope: Math.tan(radians(parameters.talusAngleDeg)),
    leastFlow: (0.1 * cellAreaM2(grid)) / 1e6,
    headFlow: (metresPerSecond(parameters.rainMmPerYear) * parameters.channelHeadM2) / REFERENCE_DISCHARGE,
    perAreaM2: 1 / cellAreaM2(grid),
    seed,
  };
}
