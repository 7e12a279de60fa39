/** What the pointer, or the keyboard's cursor, can be set to do. */

import type { Brush } from '../../api/editing.ts';
import type { Pixel } from '../../api/view.ts';
import type { CellPoint } from '../../core/grid.ts';

export interface PointerSample {
  readonly pixel: Pixel;
  readonly timeMs: number;
  /** Times the brush's strength. */
  readonly force: number;
}

/** Undefined where the pixel is off the map. */
export type CellPicker = (pixel: Pixel) => Promise<CellPoint | undefined>;

/** One drag, from its press to its release. */
export interface Gesture {
  /** It keeps the cursor where it acts, so the pointer need not. */
  readonly movesCursor?: boolean;
  /** `path` is every position since the last call, of which `sample` is the latest. */
  move(sample: PointerSample, path: readonly PointerSample[]): void;
  end(timeMs: number): void;
  /** For a second finger, or a press that the browser took away. */
  cancel(timeMs: number): void;
}

export interface Tool {
  readonly label: string;
  readonly help: string;
  /** The library's brush that it is, if it is one. */
  readonly brush?: Brush['tool'];
  /** Whether the catchment and the biome of every cell must be at hand. */
  readonly needsCellDetails?: boolean;
  /** Whether the bays and the handles of rivers are marked. */
  readonly marksRivers?: boolean;
  /** Whether the lines of the steps are marked, with the handles of the chosen one. */
  readonly marksSteps?: boolean;
  /** Whether a ring shows the brush's radius. */
  hasRing?(): boolean;
  activate?(): void;
  /** Drops whatever it has half done, for Escape or another tool. */
  cancel?(): void;
  /** For the Delete key. By default that removes the chosen river. */
  remove?(): unknown;
  /** For the N key: where the keyboard's cursor goes next. */
  nextStop?(cell: CellPoint): CellPoint | undefined;
  /** Without a gesture, a drag moves the camera. */
  drag?(first: PointerSample, invert: boolean, cellAt: CellPicker): Gesture | undefined;
  /** For a press that is no drag. */
  click?(cell: CellPoint, invert: boolean): unknown;
  clickOffMap?(): void;
  /** For the Enter key. By default it is a click. */
  enter?(cell: CellPoint, invert: boolean): unknown;
  /** Told where the keyboard's cursor has moved to. */
  moveCursor?(cell: CellPoint): void;
}
