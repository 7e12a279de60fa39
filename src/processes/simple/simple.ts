import { call, type UniformValues } from '../../compute/pass.ts';
import type { Scheduler } from '../../compute/scheduler.ts';
import { WATER_UNITS_PER_M } from '../../domain/cells.ts';
import { seaLevel } from '../../domain/map-parameters.ts';
import type { Storm } from '../storm/storm.ts';
import type { SimpleParameters } from './parameters.ts';
import { send } from './send.ts';
import { tick } from './tick.ts';

export const SIMPLE_PASSES = [send, tick] as const;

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

/** One tick. It uses Storm's faces, and counts its flows in Storm's counter set. */
export async function stepSimple(
  scheduler: Scheduler,
  { fields, counterSet, masked }: Pick<Storm, 'fields' | 'counterSet' | 'masked'>,
  parameters: SimpleParameters,
): Promise<void> {
  const p = simpleUniforms(parameters, masked);
  await scheduler.run(call(send, { fields, p }));
  await scheduler.run(call(tick, { fields, p, counterSet }));
}
