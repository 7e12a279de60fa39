/** What a recipe asks of the ground, in metres. */
import { type Grid, meanCellSizeM } from '../../core/grid.ts';
import { clamp, smoothstep } from '../../core/math.ts';
import { VOID_HEIGHT } from '../../drainage/routes.ts';
import { type Character, FLUVIAL_HILLS } from '../refine/coefficients.ts';
import type { Hillslopes } from './carver.ts';
import type { WorldJob } from './world-job.ts';

/** Relief grows as the extent to this power, so a smaller map is a part of a range and not a steeper one. */
const RELIEF_POWER = 0.3;
const MOST_CREEP = 8;

/** From the sea, or from the lowest valley, to the highest peak. */
export function reliefOf({ recipe, preset, plan }: WorldJob): number {
  const { mountainHeightM, reliefPercent, extentKm } = recipe.parameters;
  if (plan.landShare < 1) return mountainHeightM;
  return ((mountainHeightM * reliefPercent) / 100) * Math.min(extentKm / preset.parameters.extentKm, 1) ** RELIEF_POWER;
}

export function snowLineOf(job: WorldJob): number {
  const { glacierPercent } = job.recipe.parameters;
  return glacierPercent > 0 ? reliefOf(job) * (1 - glacierPercent / 100) : FLUVIAL_HILLS.iceLineM;
}

/** Creep is strong enough to clear the ground between valleys of the recipe's spacing. */
export function matureSlopes({ recipe, preset, plan }: WorldJob, grid: Grid, young: Hillslopes): Hillslopes {
  const { extentKm, sedimentPercent } = recipe.parameters;
  const valleySpacingM = Math.min(recipe.parameters.valleySpacingM, 100 * extentKm);
  // A small map is mostly one valley, whose river has come from beyond it.
  const doublings = plan.landShare < 1 ? 0 : clamp(Math.log2(preset.parameters.extentKm / extentKm), 0, 2.7);
  const plains = (sedimentPercent / 100) * 2 ** (1.65 * doublings);
  const creep = clamp(0.05 * (valleySpacingM / meanCellSizeM(grid)) ** 2, young.creep, MOST_CREEP);
  return {
    slope: preset.hillslope,
    cutting: 1,
    valleyM2: Math.max(0.25 * valleySpacingM ** 2, young.valleyM2),
    creep,
    plains,
    flattening: 0.1 * doublings,
  };
}

/** Grading would cut a slot in a valley that is many cells wide, or in a young cone, so there it only fills the pits. */
export function gradingSlopes(job: WorldJob, grid: Grid, young: Hillslopes): Hillslopes {
  if (job.preset.tableland) return young;
  const { slope, valleyM2, plains } = matureSlopes(job, grid, young);
  if (valleyM2 === young.valleyM2 && !job.preset.cone) return { ...young, slope, plains };
  return { ...young, cutting: 0, creep: 0 };
}

/** Side valleys, which fork from the main ones. Cells that are far narrower than those would get slots. */
export function dissectingSlopes(job: WorldJob, grid: Grid, young: Hillslopes): Hillslopes {
  const { recipe, preset } = job;
  const { extentKm, glacierPercent } = recipe.parameters;
  // Ice leaves a small map as one trough.
  const valleySpacingM = Math.min(recipe.parameters.valleySpacingM, glacierPercent > 0 ? Infinity : 120 * extentKm);
  return {
    ...matureSlopes(job, grid, young),
    slope: preset.hillslope,
    cutting: preset.dissection * smoothstep(0.012, 0.025, meanCellSizeM(grid) / valleySpacingM),
    creep: 0.45,
    valleyM2: (valleySpacingM / 6.5) ** 2,
    headM2: (valleySpacingM / preset.headsPerValley) ** 2,
  };
}

export function characterOf(job: WorldJob, hasSea: boolean): Character {
  const { recipe, preset, p } = job;
  const { valleySpacingM, rainMmPerYear, agePercent, sedimentPercent, strataPercent } = recipe.parameters;
  // Where little grows, soil is thin.
  const dryness = 1 - Math.min(rainMmPerYear / 800, 1);
  return {
    ...FLUVIAL_HILLS,
    ...preset.character,
    seed: p.seed,
    wrap: p.wrap === 1,
    seaLevelM: hasSea ? 0 : VOID_HEIGHT,
    channelHeadM2: (valleySpacingM / 15) ** 2,
    bareSlope: 0.7 - 0.25 * dryness + (0.4 * agePercent) / 100,
    // Since the ice went, streams have had little time.
    gullies: (preset.character?.gullies ?? 1) * (1 - 0.007 * recipe.parameters.glacierPercent),
    ledges: strataPercent / 50,
    floorWidth: (FLUVIAL_HILLS.floorWidth * sedimentPercent) / 100,
    iceLineM: snowLineOf(job) + 100,
  };
}
