/** What a person has done to a map, as data in metres and years. `docs/steps.md` describes each key. */
import type { ShapeName } from '../../landforms/brushes/shapes.ts';
import type { StampMode } from '../../landforms/brushes/stamp.ts';
import type { Brush, PaintTool } from '../../landforms/brushes/stroke.ts';
import type { TerrainParameters } from '../parameters.ts';

/** `[x, y]` in the map's own coordinates. A point of a path may have a height too. */
export type Place = readonly number[];

export type StepSettings = Readonly<Partial<TerrainParameters>>;

interface Common {
  readonly name?: string;
  readonly hidden?: boolean;
}

/** `values` is base64 of 16-bit codes, low byte first and north row first, which span `range`. */
export interface StepPicture {
  readonly width: number;
  readonly height: number;
  readonly range: readonly number[];
  readonly values: string;
}

export interface PathStep extends Common {
  readonly type: 'ridge' | 'valley' | 'road';
  readonly path: readonly Place[];
  readonly widthM?: number;
  readonly floorPercent?: number;
  readonly maxGradePercent?: number;
  readonly ravinesPercent?: number;
}

export interface OutlineStep extends Common {
  readonly type: 'lake' | 'plateau';
  readonly outline: readonly Place[];
  readonly levelM?: number;
  readonly depthM?: number;
  readonly ravinesPercent?: number;
}

export interface RiverStep extends Common {
  readonly type: 'river';
  readonly path?: readonly Place[];
  /** The source of a river that is taken away first. */
  readonly replaces?: Place;
  readonly seed?: number;
  readonly settings?: StepSettings;
}

export interface ShapingStep extends Common {
  readonly type: 'shaping';
  readonly bayRivers?: number;
  readonly meandersPercent?: number;
  readonly deltas?: boolean;
  readonly shores?: boolean;
  readonly seed?: number;
  readonly settings?: StepSettings;
}

export interface StepStroke {
  readonly tool: Brush['tool'];
  readonly radiusM: number;
  readonly strength: number;
  readonly invert?: boolean;
  readonly levelM?: number;
  readonly material?: string;
  /** Each point is `[x, y, seconds]`, with the time that the brush took to come from the one before. */
  readonly path: readonly Place[];
}

export interface StrokesStep extends Common {
  readonly type: 'strokes';
  readonly strokes: readonly StepStroke[];
}

export interface StampStep extends Common {
  readonly type: 'stamp';
  readonly at: Place;
  readonly shape?: ShapeName;
  readonly picture?: StepPicture;
  readonly radiusM?: number;
  readonly heightM?: number;
  readonly turnDeg?: number;
  readonly mode?: StampMode;
  readonly levelM?: number;
}

export interface RemapStep extends Common {
  readonly type: 'curve' | 'terrace';
  readonly lowM?: number;
  readonly highM?: number;
  readonly seaLevelM?: number;
  readonly percents?: readonly number[];
  readonly count?: number;
  readonly sharpnessPercent?: number;
}

export interface PaintStep extends Common {
  readonly type: 'paint';
  readonly field?: PaintTool;
  readonly picture: StepPicture;
}

export interface RunStep extends Common {
  readonly type: 'erode';
  readonly model?: string;
  /** How long it runs: one of these. */
  readonly years?: number;
  readonly hours?: number;
  readonly seconds?: number;
  readonly steps?: number;
  readonly settings?: StepSettings;
  /** `after` is in the unit of the run's length. */
  readonly changes?: readonly { readonly after: number; readonly settings: StepSettings }[];
  /** Two opposite corners. */
  readonly window?: readonly Place[];
}

export interface FillStep extends Common {
  readonly type: 'fill-rivers';
  readonly settings?: StepSettings;
}

export type ShapeStep = PathStep | OutlineStep;
export type Step =
  ShapeStep | RiverStep | ShapingStep | StrokesStep | StampStep | RemapStep | PaintStep | RunStep | FillStep;

export const MAX_STEPS = 10_000;
/** In one path or outline, and in a whole list. */
export const [MAX_SHAPE_POINTS, MAX_POINTS] = [500, 1_000_000];

function same(a: unknown, b: unknown, passedOver?: string): boolean {
  if (a === b) return true;
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return false;
  const [one, other] = [a, b] as Record<string, unknown>[];
  return Object.keys({ ...a, ...b }).every((key) => key === passedOver || same(one[key], other[key]));
}

export function sameSteps(a: readonly Step[], b: readonly Step[]): boolean {
  return same(a, b);
}

export function shownSteps(steps: readonly Step[]): Step[] {
  return steps.filter(({ hidden }) => !hidden);
}

/** Whether doing `first` is a start on doing `all`. Both must be shown steps. */
export function beginsWith(all: readonly Step[], first: readonly Step[]): boolean {
  return first.length <= all.length && first.findLastIndex((step, index) => !same(step, all[index], 'name')) < 0;
}

export function pointCountOf(step: Step): number {
  if (step.type === 'strokes') return step.strokes.reduce((sum, { path }) => sum + path.length, 0);
  return step.type === 'erode' ? (step.changes?.length ?? 0) : pointsOf(step).length;
}

/** The points that can be moved one by one. */
export function pointsOf(step: Step): readonly Place[] {
  return 'outline' in step ? step.outline : 'path' in step ? (step.path ?? []) : 'at' in step ? [step.at] : [];
}

export function withPoints<Own extends Step>(step: Own, points: readonly Place[]): Own {
  return {
    ...step,
    ...('outline' in step ? { outline: points } : 'at' in step ? { at: points[0] } : { path: points }),
  };
}

export function materialStrokesIn(steps: readonly Step[]): StepStroke[] {
  return shownSteps(steps).flatMap((step) =>
    step.type === 'strokes' ? step.strokes.filter(({ tool }) => tool === 'material') : [],
  );
}
