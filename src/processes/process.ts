/**
 * A process is a model that changes a map step by step, such as Storm. This file says what one must provide. The
 * controls, `--model`, the parity check, saving and undo all follow from that and from the list in `processes.ts`.
 */
import type { Backend } from '../compute/backend.ts';
import type { Field, FieldType } from '../compute/field.ts';
import type { Kernel } from '../compute/pass.ts';
import type { Scheduler } from '../compute/scheduler.ts';
import type { Scope } from '../compute/scope.ts';
import type { PassTrials } from '../compute/trial.ts';
import type { Grid, Rect } from '../core/grid.ts';
import type { Flows } from '../domain/flows.ts';
import type { MapScale, NumberParameter, ParameterTable } from '../domain/parameters.ts';
import type { ProcessFields } from './fields.ts';

/** How far each process has run, as named figures. A project stores them, and Undo turns them back. */
export type Clock = Record<string, number>;

/** A number for each cell that a process keeps beside the map's own. It starts at 0. */
export interface LayerType {
  readonly type: FieldType<'r32uint' | 'r32float'>;
  readonly unitsPerM: number;
  /** It is part of the soil, in ground units, so there is never more of it than of that. */
  readonly inSoil?: boolean;
}

/** The map that a process is started on. */
export interface ProcessMap {
  readonly backend: Backend;
  readonly grid: Grid;
  readonly scale: MapScale;
  readonly fields: ProcessFields;
  /** The layers that it asked for, by name. */
  readonly layers: Readonly<Record<string, Field>>;
  readonly clock: Clock;
}

export interface StepInputs<Parameters> {
  readonly parameters: Parameters;
  /** Lets brushes in between the slices of a pass. */
  readonly scheduler: Scheduler;
  /** Whether the paint's hardness or rainfall differs from place to place. */
  readonly painted: boolean;
  /** Whether any ground is protected. */
  readonly masked: boolean;
  /** The only cells that take part, if not all do. */
  readonly window?: Rect;
  /** What flows into that window or a region, and out of it, as `storm/rim.ts` describes. */
  readonly rim?: Field<'rgba32float'>;
  /** What springs have poured for this step, in water units on one cell. */
  readonly springUnits?: number;
  readonly routing: StepRouting;
}

/** For a step that routes water over a copy of the ground. */
export interface StepRouting {
  /** For passes that no edit may interrupt. */
  readonly uninterrupted: Scheduler;
  /** For passes that do not touch the cells. It lets any edit in between its slices. */
  readonly onCopy: Scheduler;
  copyGround(scope: Scope): Promise<Field<'r32float'>>;
  /** The yearly rain that falls on that ground. */
  rainfallOn(scope: Scope, surface: Field<'r32float'>): Promise<Field<'r32float'>>;
}

/** A process on one map, with its working memory. */
export interface Simulation<Parameters> {
  /** The caller counts the step on the clock afterwards. */
  step(inputs: StepInputs<Parameters>): Promise<void>;
  /** All that it has moved onto the map and off it, since it was created. */
  flows(): Promise<Partial<Flows>>;
  /** How many parts the last step was divided into. */
  readonly substeps?: number;
  /** Told when something else has changed the map. */
  mapChanged?(): void;
  /** Frees the memory that it keeps from step to step, which other work is about to need. */
  freeMemory?(): void;
  /** Told when the map starts again. */
  reset?(): void;
  destroy(): void;
}

/** What the trials of a process's passes are given. */
export interface TrialScene<Parameters> {
  readonly grid: Grid;
  readonly scale: MapScale;
  readonly parameters: Parameters;
}

/** `Parameters` is all that a step reads, which may be more than its own table. */
export interface Process<Parameters = never> {
  /** For `--model`, and in a project. */
  readonly name: string;
  readonly label: string;
  readonly help: string;
  readonly parameters: ParameterTable;
  /** Parameters of other subjects that `erode` should accept for it. */
  readonly otherParameters?: ParameterTable;
  /** Those that stand at the top of the panel. */
  readonly mainParameters: readonly string[];
  readonly layers?: Readonly<Record<string, LayerType>>;
  /** Its figures on the clock. The first counts its steps. */
  readonly clock: readonly [steps: string, ...others: string[]];
  readonly stepName: 'step' | 'tick';
  /** On the command line. */
  readonly defaultSteps: number;
  /** The app's setting that holds it back. */
  readonly speedLimit: Pick<NumberParameter, 'default' | 'max'> & {
    readonly setting: `${string}PerSecond`;
    readonly help?: string;
  };
  /** Its units are made up, and the app offers it only in lessons. */
  readonly teaching?: boolean;
  /** Set if it moves the water in the cells. Springs then pour, and the view does not add the drainage's rivers. */
  readonly water?: {
    /** The depth of a step's rain at the defaults, which sets how much a spring gives. */
    usualRainM(grid: Grid, scale: MapScale): number;
    /** Turns how far the faces' flow moves water in one sub-step into a speed. */
    speedScale(grid: Grid, substeps: number): number;
    /** Whether it can be kept to a window of the map. */
    readonly windowed?: boolean;
    /** Whether Fill rivers gives the water that its rain would bring. */
    readonly fillsRivers?: boolean;
  };
  /** The time that it has covered, if it stands for real time. */
  elapsed?(clock: Clock, grid: Grid): { readonly amount: number; readonly unit: 'seconds' | 'years' };
  /** The parameter that is the time of one step, if that is not fixed. */
  readonly stepParameter?: string;
  /** To compile before a run is timed. */
  readonly passes: readonly Kernel[];
  readonly trials: readonly PassTrials<TrialScene<Parameters>>[];
  create(map: ProcessMap): Simulation<Parameters>;
}
