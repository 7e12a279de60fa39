/** What the app needs to know of each erosion model. */
import { AGES_PARAMETERS } from '../ages/parameters.ts';
import type { ParameterTable } from '../core/parameters.ts';
import type { JobOptions } from '../core/scheduler.ts';
import type { TerrainParameters } from '../map/parameters.ts';
import type { Model } from '../map/probe.ts';
import type { Terrain } from '../map/terrain.ts';
import { SIMPLE_PARAMETERS } from '../simple/parameters.ts';
import { STORM_PARAMETERS } from '../storm/parameters.ts';

interface Description {
  readonly label: string;
  readonly help: string;
  readonly table: ParameterTable;
  /** What stands at the top of the panel, outside the model's folder. */
  readonly main: readonly (keyof TerrainParameters)[];
  readonly speed: 'stepsPerSecond' | 'agesStepsPerSecond' | 'ticksPerSecond';
  readonly step: 'step' | 'tick';
  run(terrain: Terrain, steps: number, job?: JobOptions): Promise<void>;
  steps(terrain: Terrain): number;
}

export const MODELS: Readonly<Record<Model, Description>> = {
  storm: {
    label: 'Storm',
    help: 'Water runs, ponds, cuts and silts, a few seconds a step.',
    table: STORM_PARAMETERS,
    main: ['raining', 'rainMmPerHour'],
    speed: 'stepsPerSecond',
    step: 'step',
    run: (terrain, steps, job) => terrain.runStorm(steps, job),
    steps: (terrain) => terrain.stormSteps,
  },
  ages: {
    label: 'Ages',
    help: 'Land rises and rivers carve whole valleys, thousands of years a step.',
    table: AGES_PARAMETERS,
    main: ['upliftMmPerYear', 'incisionMmPerYear'],
    speed: 'agesStepsPerSecond',
    step: 'step',
    run: (terrain, steps, job) => terrain.runAges(steps, job),
    steps: (terrain) => terrain.agesSteps,
  },
  simple: {
    label: 'Simple',
    help: 'The model of the lessons, whose rules fit on a card.',
    table: SIMPLE_PARAMETERS,
    main: ['raining', 'rainPerTick'],
    speed: 'ticksPerSecond',
    step: 'tick',
    run: (terrain, steps, job) => terrain.runSimple(steps, job),
    steps: (terrain) => terrain.simpleTicks,
  },
};
