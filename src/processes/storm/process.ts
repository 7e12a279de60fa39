/** Registers Storm (shallow-water flow, erosion and deposition) and the cases that `verify` runs. `storm.ts` simulates it. */

import { trialsOf, windowOn } from '../../compute/trial.ts';
import { wholeRect } from '../../core/grid.ts';
import { WATER_UNITS_PER_M } from '../../domain/cells.ts';
import { seaLevel } from '../../domain/map-parameters.ts';
import { defaultOf } from '../../domain/parameters.ts';
import type { Process, TrialScene } from '../process.ts';
import { advance, separateStages, slump } from './advance.ts';
import { drawdownUniforms, flowUniforms, stageUniforms, stepSeconds, waterPerStep } from './coefficients.ts';
import { measureDrawdown } from './drawdown.ts';
import { flow } from './flow.ts';
import { STORM_PARAMETERS, type StormParameters } from './parameters.ts';
import { exchangeAtRim, sidesOf } from './rim.ts';
import { STORM_PASSES, Storm } from './storm.ts';

const trials: Process<StormParameters>['trials'] = [
  trialsOf(flow, ({ grid, parameters }) =>
    [undefined, windowOn(grid)].map((window, half) => ({ p: flowUniforms(grid, parameters, 7, window, 1 + half, 1) })),
  ),
  trialsOf(measureDrawdown, ({ grid, parameters }) =>
    [wholeRect(grid), windowOn(grid)].map((rect, half) => ({
      p: drawdownUniforms(grid, parameters, rect, 1 + half),
      rect,
    })),
  ),
  trialsOf(exchangeAtRim, ({ grid, parameters }) => {
    const rim = new Float32Array(16 * Math.max(grid.width, grid.height)).map(
      (_, word) => [(word % 7) * 40.3, word % 3, ((word % 11) - 3) * grid.cellSizeM[0], 0][word % 4],
    );
    return sidesOf(grid, windowOn(grid)).map((rect, side) => ({
      p: { corner: [rect.x, rect.y], side, rain: 123.4, seaLevel: seaLevel(parameters), seed: 3 },
      rect,
      tables: { rim },
    }));
  }),
  ...[...separateStages, advance, slump].map((pass) =>
    trialsOf(pass, ({ grid, parameters }: TrialScene<StormParameters>) =>
      [undefined, windowOn(grid)].map((rect, painted) => ({
        p: stageUniforms(grid, parameters, { rain: 1234, evaporation: 5000, painted, masked: painted, seed: 11 }, rect),
        rect,
      })),
    ),
  ),
];

export const STORM = {
  name: 'storm',
  label: 'Storm',
  help: 'Water runs, ponds, cuts and silts, a few seconds a step.',
  parameters: STORM_PARAMETERS,
  mainParameters: ['raining', 'rainMmPerHour'],
  clock: ['stormSteps'],
  stepName: 'step',
  defaultSteps: 1000,
  speedLimit: { setting: 'stepsPerSecond', default: 120, max: 10_000 },
  water: {
    usualRainM: (grid, scale) =>
      waterPerStep(grid, defaultOf(STORM_PARAMETERS.rainMmPerHour, scale) as number) / WATER_UNITS_PER_M,
    speedScale: (grid, substeps) => substeps / stepSeconds(grid),
    windowed: true,
    fillsRivers: true,
  },
  elapsed: (clock, grid) => ({ amount: clock.stormSteps * stepSeconds(grid), unit: 'seconds' }),
  passes: STORM_PASSES.map(([pass]) => pass),
  trials,
  create: (map) => new Storm(map),
} as const satisfies Process<StormParameters>;
