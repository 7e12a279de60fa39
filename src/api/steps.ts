/** A map's list of steps: their kinds, their places, and making a map again from them. */

export { partOf } from '../compute/scheduler.ts';
export { cellOf, placeOf } from '../core/coordinates.ts';
export { coarseCopyOf } from '../engine/steps/coarse.ts';
export type { EvaluateOptions } from '../engine/steps/evaluator.ts';
export { carryOver, checkStepsFor, withFirstSteps } from '../engine/steps/first-steps.ts';
export {
  DURATIONS,
  STAMP_PARAMETERS,
  STEP_KINDS,
  settingsTableOf,
  TERRACE_PARAMETERS,
  titleOf,
} from '../engine/steps/kinds.ts';
export { encodePicture } from '../engine/steps/picture.ts';
export { unitOf } from '../engine/steps/runs.ts';
export { isShape, shapeOf } from '../engine/steps/shapes.ts';
export { type Place, pointsOf, type RunStep, type ShapeStep, sameSteps, withPoints } from '../engine/steps/step.ts';
export { heightParameter, type ShapeKind } from '../landforms/shapes/parameters.ts';
export { isOutline, lineOf } from '../landforms/shapes/plan.ts';
