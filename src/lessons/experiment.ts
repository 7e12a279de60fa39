import type { Grid } from '../core/grid.ts';
import type { Spring } from '../landforms/brushes/springs.ts';
import type { Brush } from '../landforms/brushes/stroke.ts';
import type { SimpleParameters } from '../processes/simple/parameters.ts';

export const LESSON_GRID: Grid = { width: 96, height: 64, cellSizeM: [1, 1] };

/** On `LESSON_GRID`, north row first. */
export interface Landscape {
  readonly heights: Float32Array;
  readonly waterDepths?: Float32Array;
  readonly springs?: readonly Spring[];
  /** 1 where the ground is protected. */
  readonly mask?: Float32Array;
}

/** A starting landscape and a question. There is no score. */
export interface Experiment {
  readonly title: string;
  readonly question: string;
  /** What to do and what to watch, a short sentence each. */
  readonly steps: readonly string[];
  readonly parameters: Partial<SimpleParameters>;
  /** The row that the cross-section starts on. */
  readonly row: number;
  /** The brush in hand at the start, if the steps need one. */
  readonly brush?: Brush;
  landscape(): Landscape;
}
