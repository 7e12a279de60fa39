/** The length of a run, which is a time and not a count of steps, so that it means the same at any size. */
import type { Grid } from '../../core/grid.ts';
import type { TerrainParameters } from '../parameters.ts';
import { newClock, type TerrainProcess } from '../processes.ts';
import type { RunStep } from './step.ts';

export const MAX_RUN_STEPS = 1_000_000;

const SECONDS = { years: 31_557_600, hours: 3600, seconds: 1 } as const;

export type RunUnit = keyof typeof SECONDS | 'steps';
export const RUN_UNITS: readonly RunUnit[] = ['years', 'hours', 'seconds', 'steps'];

export function unitOf(step: RunStep): RunUnit | undefined {
  return RUN_UNITS.find((unit) => step[unit] !== undefined);
}

/** What one step of a process covers, in the unit that suits it. */
export function stepLengthOf(
  process: TerrainProcess,
  parameters: TerrainParameters,
  grid: Grid,
): { amount: number; unit: RunUnit } {
  const { amount, unit } = process.elapsed?.({ ...newClock(), [process.clock[0]]: 1 }, grid) ?? {
    amount: 1,
    unit: 'steps',
  };
  const { stepParameter } = process;
  return { amount: stepParameter ? (parameters[stepParameter as keyof TerrainParameters] as number) : amount, unit };
}

/** It need not be whole. */
export function stepsIn(
  length: number,
  unit: RunUnit,
  process: TerrainProcess,
  parameters: TerrainParameters,
  grid: Grid,
): number {
  const own = stepLengthOf(process, parameters, grid);
  if (unit === 'steps' || own.unit === 'steps') return length;
  return (length * SECONDS[unit]) / (own.amount * SECONDS[own.unit]);
}
