/** Looks things up in the list of processes. */
import { InputError } from '../core/errors.ts';
import type { Clock, LayerType, Process } from '../processes/process.ts';
import { PROCESSES } from '../processes/processes.ts';
import type { TerrainParameters } from './parameters.ts';

export type TerrainProcess = Process<TerrainParameters>;
export type ProcessName = (typeof PROCESSES)[number]['name'];

type LayersOf<Each> = Each extends { readonly layers: object } ? keyof Each['layers'] : never;
export type ProcessLayer = LayersOf<(typeof PROCESSES)[number]>;

export const ALL_PROCESSES: readonly TerrainProcess[] = PROCESSES;

/** The layers that processes add, by name. */
export const PROCESS_LAYERS: Readonly<Record<string, LayerType>> = Object.assign(
  {},
  ...ALL_PROCESSES.map(({ layers }) => layers),
);

export function processNamed(name: string): TerrainProcess {
  const found = ALL_PROCESSES.find((process) => process.name === name);
  if (found) return found;
  throw new InputError(
    `There is no model ${JSON.stringify(name)}. Choose from: ${ALL_PROCESSES.map((process) => process.name).join(', ')}.`,
  );
}

/** With every figure at 0. */
export function newClock(): Clock {
  return Object.fromEntries(ALL_PROCESSES.flatMap(({ clock }) => clock.map((name) => [name, 0])));
}

export function stepsOf(process: TerrainProcess, clock: Readonly<Clock>): number {
  return clock[process.clock[0]] ?? 0;
}
