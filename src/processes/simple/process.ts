/** Simple: the model of the lessons. */
import { call, type UniformValues } from '../../compute/pass.ts';
import { trialsOf } from '../../compute/trial.ts';
import { rowAreasOf } from '../../core/row-areas.ts';
import { WATER_UNITS_PER_M } from '../../domain/cells.ts';
import { seaLevel } from '../../domain/map-parameters.ts';
import type { Process, ProcessMap, Simulation } from '../process.ts';
import { FLOW_UNITS } from '../storm/faces.ts';
import { STAGE_COUNTERS, stageFlows } from '../storm/stage.ts';
import { SIMPLE_PARAMETERS, type SimpleParameters } from './parameters.ts';
import { SEND_UNITS, send } from './send.ts';
import { tick } from './tick.ts';

export function simpleUniforms(parameters: SimpleParameters, masked = true): UniformValues<typeof tick.uniforms> {
  return {
    rain: parameters.raining ? Math.round(parameters.rainPerTick * WATER_UNITS_PER_M) : 0,
    seaLevel: seaLevel(parameters),
    openEdges: Number(parameters.edges === 'open'),
    wrap: Number(parameters.edges === 'wrapped'),
    masked: Number(masked),
    carrying: parameters.carrying,
  };
}

function create({ backend, grid, fields }: ProcessMap): Simulation<SimpleParameters> {
  const counterSet = backend.createCounterSet(STAGE_COUNTERS, rowAreasOf(grid));
  return {
    async step({ scheduler, parameters, masked }) {
      const p = simpleUniforms(parameters, masked);
      await scheduler.run(call(send, { fields, p }));
      await scheduler.run(call(tick, { fields, p, counterSet }));
    },
    flows: () => stageFlows(counterSet),
    destroy: () => counterSet.destroy(),
  };
}

const trials: Process<SimpleParameters>['trials'] = [
  trialsOf(send, ({ parameters }) => [{ p: simpleUniforms(parameters) }]),
  trialsOf(tick, ({ parameters }) => [{ p: simpleUniforms(parameters), inputs: { axisFlow: 'sent' } }]),
];

export const SIMPLE = {
  name: 'simple',
  label: 'Simple',
  help: 'The model of the lessons, whose rules fit on a card.',
  parameters: SIMPLE_PARAMETERS,
  mainParameters: ['raining', 'rainPerTick'],
  clock: ['simpleTicks'],
  stepName: 'tick',
  defaultSteps: 500,
  speedLimit: { setting: 'ticksPerSecond', default: 60, max: 1000, help: 'Slow it down to follow single ticks.' },
  teaching: true,
  water: { usualRainM: () => SIMPLE_PARAMETERS.rainPerTick.default, speedScale: () => FLOW_UNITS / SEND_UNITS },
  passes: [send, tick],
  trials,
  create,
} as const satisfies Process<SimpleParameters>;
