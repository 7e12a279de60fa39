/** One call of a pass as plain data, so that it can be given to either backend, or sent to a worker. */
import type { Backend } from '../compute/backend.ts';
import { type Field, type FieldData, type FieldType, type Lane, wordsPerTexel } from '../compute/field.ts';
import { type Call, call, type Pass } from '../compute/pass.ts';
import { Scheduler } from '../compute/scheduler.ts';
import type { PassTrials, Trial } from '../compute/trial.ts';
import type { Rect, Size } from '../core/grid.ts';
import { type RowAreas, rowAreasOf } from '../core/row-areas.ts';
import { REGISTRY } from './registry.ts';
import type { Scene } from './scenes.ts';

export interface Task {
  readonly pass: string;
  /** A field with no data starts as zeros. */
  readonly fields: Readonly<Record<string, Size & { readonly data?: FieldData }>>;
  readonly p: Call['p'];
  readonly rect?: Rect;
  readonly rowAreas?: RowAreas;
}

export interface Outcome {
  readonly fields: Record<string, FieldData>;
  readonly counts: Record<string, bigint>;
}

export interface Timed {
  /** From the call until its work is done, without uploads and read-backs. */
  readonly ms: number;
}

export interface Discrepancy {
  /** The largest difference between GPU and CPU in any cell, in the field's own unit. */
  readonly maxError: number;
  /** What the pass allows in this call. */
  readonly tolerance: number;
  /** Where the largest difference is; absent when there is none. */
  readonly where?: string;
}

export function registered(name: string): PassTrials<Scene> {
  const found = REGISTRY.find(({ pass }) => pass.name === name);
  if (!found) throw new Error(`There is no pass "${name}" in the registry.`);
  return found;
}

/** The name that a field's data has in a scene. */
export function sourceOf(trial: Trial, field: string): string {
  return trial.inputs?.[field] ?? field;
}

export function taskOf(pass: Pass, scene: Scene, trial: Trial): Task {
  const fields = Object.entries(pass.fields).map(([name, [access, type]]) => {
    const { width, height } = type.coarse?.(scene.grid) ?? scene.grid;
    const data = trial.tables?.[name] ?? scene.data[sourceOf(trial, name)];
    return [name, { width, height, data: access === 'write' ? undefined : data }];
  });
  // The rivers' loads are volumes already.
  const rowAreas = pass.multiKernel ? undefined : rowAreasOf(scene.grid);
  return { pass: pass.name, fields: Object.fromEntries(fields), p: trial.p, rect: trial.rect, rowAreas };
}

/** The twins are not cut into slices, since the wait between two would be timed as their work. */
export function schedulerFor(backend: Backend): Scheduler {
  return new Scheduler(backend, backend.kind === 'cpu' ? { cellsPerSlice: Number.MAX_SAFE_INTEGER } : {});
}

export async function runTask(backend: Backend, task: Task, signal?: AbortSignal): Promise<Outcome & Timed> {
  const { pass } = registered(task.pass);
  const scheduler = schedulerFor(backend);
  const fields: Record<string, Field> = {};
  const counterSet = pass.counters && backend.createCounterSet(pass.counters, task.rowAreas);
  try {
    for (const [name, [, type]] of Object.entries(pass.fields)) {
      const { width, height, data } = task.fields[name];
      fields[name] = await backend.createField(type, width, height);
      if (data) await backend.write(fields[name], data);
    }
    await scheduler.finish();
    const start = performance.now();
    await scheduler.run(call(pass, { fields, counterSet, p: task.p as never, rect: task.rect }), { signal });
    await scheduler.finish();
    const ms = performance.now() - start;
    return { ms, fields: await readFields(backend, fields), counts: (await counterSet?.read()) ?? {} };
  } finally {
    for (const resource of [...Object.values(fields), counterSet]) resource?.destroy();
  }
}

export async function readFields(backend: Backend, fields: Record<string, Field>): Promise<Outcome['fields']> {
  const reads = Object.entries(fields).map(async ([name, field]) => [name, await backend.read(field)] as const);
  return Object.fromEntries(await Promise.all(reads));
}

export function laneValue(word: number, { shift, bits, signed }: Lane): number {
  const top = word << (32 - shift - bits);
  return signed ? top >> (32 - bits) : top >>> (32 - bits);
}

/** A NaN on either side is an infinite difference. */
export function gapBetween(a: number, b: number): number {
  return Number.isNaN(a - b) ? Infinity : Math.abs(a - b);
}

/** The largest difference in any lane, and the texel that has it. */
function largestDifference(type: FieldType, a: FieldData, b: FieldData): { error: number; texel: number } {
  const words = wordsPerTexel(type.format);
  const worst = { error: 0, texel: 0 };
  const note = (error: number, word: number): void => {
    if (error > worst.error) Object.assign(worst, { error, texel: Math.floor(word / words) });
  };
  for (let word = 0; word < a.length; word++) {
    if (!type.lanes) note(gapBetween(a[word], b[word]), word);
    else if (a[word] !== b[word]) {
      for (const lane of type.lanes) {
        if (lane.word === word % words) note(gapBetween(laneValue(a[word], lane), laneValue(b[word], lane)), word);
      }
    }
  }
  return worst;
}

/** A counter sums over cells, so each cell may add the tolerance to it. */
export function counterError(task: Task, actual: bigint, expected: bigint): number {
  const [{ width, height }] = Object.values(task.fields);
  return Math.abs(Number(actual - expected)) / (width * height);
}

export function toleranceOf({ pass, fields, p }: Task, expected: Outcome, field: string): number {
  const { tolerance, fields: bindings } = registered(pass).pass;
  if (typeof tolerance === 'number') return tolerance;
  const [{ width, height }] = Object.values(fields);
  const arrays = Object.entries(bindings).map(([name, [access]]) => [
    name,
    (access !== 'write' && fields[name].data) || expected.fields[name],
  ]);
  return tolerance({ ...Object.fromEntries(arrays), p, width, height }, field);
}

/** Whether the first comes nearer to its tolerance, or goes further past it. Of two that allow nothing, the larger error. */
export function isWorse(a: Discrepancy, b: Discrepancy | undefined): boolean {
  if (!b) return true;
  const [own, other] = [a, b].map(({ maxError, tolerance }) => maxError / tolerance || 0);
  return own === other ? a.maxError > b.maxError : own > other;
}

/** The worst of every field and counter. */
export function discrepancyOf(task: Task, actual: Outcome, expected: Outcome): Discrepancy {
  const { fields } = registered(task.pass).pass;
  const outputs = Object.keys(fields).filter((name) => fields[name][0] !== 'read');
  const usual = toleranceOf(task, expected, outputs[0]);
  let worst: Discrepancy = { maxError: 0, tolerance: usual };
  const note = (found: Discrepancy): void => {
    if (isWorse(found, worst)) worst = found;
  };
  for (const [name, [, type]] of Object.entries(fields)) {
    const { error, texel } = largestDifference(type, actual.fields[name], expected.fields[name]);
    const { width } = task.fields[name];
    const tolerance = error > 0 ? toleranceOf(task, expected, name) : usual;
    note({ maxError: error, tolerance, where: `${name} at (${texel % width}, ${Math.floor(texel / width)})` });
  }
  for (const [name, count] of Object.entries(expected.counts)) {
    note({ maxError: counterError(task, actual.counts[name], count), tolerance: usual, where: `the counter ${name}` });
  }
  return worst;
}
