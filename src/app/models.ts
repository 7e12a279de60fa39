/** What the app needs to know of each erosion model. */

import type { JobOptions } from '../compute/scheduler.ts';
import type { ParameterTable } from '../domain/parameters.ts';
import type { TerrainParameters } from '../engine/parameters.ts';
import type { Model } from '../engine/probe.ts';
import type { Terrain } from '../engine/terrain.ts';
import { AGES_PARAMETERS } from '../processes/ages/parameters.ts';
import { SIMPLE_PARAMETERS } from '../processes/simple/parameters.ts';
import { STORM_PARAMETERS } from '../processes/storm/parameters.ts';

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
