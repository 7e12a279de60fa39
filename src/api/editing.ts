/** Brushes, stamps and rivers: what a tool asks of a terrain. */

export type { Action } from '../engine/history/undo-history.ts';
export type { RiverJob } from '../engine/river-edits.ts';
export { PAINT_RANGES, type PaintLayers } from '../landforms/brushes/painting.ts';
export { curveThrough, type Remapping, riseM, terraces } from '../landforms/brushes/remap.ts';
export { type HeightsAndSlopes, reliefOnPaint, stretched, withinRange } from '../landforms/brushes/selection.ts';
export { drawShape, SHAPES, type ShapeName } from '../landforms/brushes/shapes.ts';
export type { Picture } from '../landforms/brushes/stamp.ts';
export {
  BRUSH_PARAMETERS,
  type Brush,
  brushPace,
  isPaintTool,
  PAINT_TOOLS,
  type PaintTool,
} from '../landforms/brushes/stroke.ts';
export {
  angleOf,
  between,
  distance,
  distanceToLine,
  lengthOf,
  simplifyLine,
  spline,
} from '../landforms/rivers/line.ts';
export { drawRiverMap, type RiverMapInput } from '../landforms/rivers/river-map.ts';
export { SHAPE_PARAMETERS, SHAPING_PASSES, type ShapingResult, shapeInPlace } from '../landforms/rivers/shape.ts';
export { type Course, isSameCourse, type Waterways, withPatchClasses } from '../landforms/rivers/waterways.ts';
