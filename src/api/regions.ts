/** Boxes on a map. */

export { boxOf, cellsIn, gridOver, sizeOver } from '../engine/box.ts';
export { planRegion } from '../engine/region.ts';
export { rangeWithDetail } from '../generation/regions/pyramid.ts';
