import type { ClimateParameters } from '../../climate/parameters.ts';
import type { RiverPoint } from '../../drainage/rivers.ts';
import type { MetrePoint } from './line.ts';
import type { ShapingParameters } from './parameters.ts';
import { Patch } from './tiles.ts';

/** A river that was laid out and carved. */
export interface Course {
  readonly kind: 'bay' | 'drawn';
  /** From the source, in cells, each with the height of the ground there. Its curve passes through them. */
  readonly handles: readonly RiverPoint[];
  readonly path: readonly MetrePoint[];
  /** What it cut, so that it can be moved. */
  readonly patch: Patch;
}

/** A course is replaced when an edit changes its patch, and keeps its path. */
export function isSameCourse(a: Course | undefined, b: Course): boolean {
  return a?.path === b.path;
}

/** Each arm runs from the head of the delta to the sea, so arms share their first part. */
export type Delta = readonly (readonly MetrePoint[])[];

/**
 * What has been built on a map. The ground alone decides where rivers run: these only name them, keep the small ones on
 * the map, and add the forks that drainage cannot have. One that the ground no longer bears out is passed over.
 */
export interface Waterways {
  /** @internal */
  readonly courses: readonly Course[];
  /** @internal */
  readonly deltas: readonly Delta[];
  /** @internal What the meanders were cut for, which the drawn ones must match. */
  readonly style?: Pick<ShapingParameters, 'meandersPercent' | 'riverWidthScale'>;
}

export const NO_WATERWAYS: Waterways = { courses: [], deltas: [] };

export function styled(waterways: Waterways, { meandersPercent, riverWidthScale }: ShapingParameters): Waterways {
  return { ...waterways, style: { meandersPercent, riverWidthScale } };
}

/** @internal For waterways that have come from a worker, as plain data. */
export function withPatchClasses(waterways: Waterways): Waterways {
  const courses = waterways.courses.map((course) => ({ ...course, patch: Object.assign(new Patch(), course.patch) }));
  return { ...waterways, courses };
}

/** All that a piece of shaping follows, apart from the ground. */
export interface ShapingSettings {
  readonly parameters: ClimateParameters & ShapingParameters;
  readonly seed: number;
  /** What the map has already. */
  readonly waterways: Waterways;
}
