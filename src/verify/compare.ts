import type { Backend } from '../core/backend.ts';
import { type Field, type FieldData, type FieldType, type Lane, wordsPerTexel } from '../core/field.ts';
import { call, type Pass } from '../core/pass.ts';
import { type JobOptions, Scheduler } from '../core/scheduler.ts';
import { CpuBackend } from '../cpu/backend.ts';
import { REGISTRY, type Trial } from './registry.ts';
import { createScenes, type Scene } from './scenes.ts';

export interface PassReport {
  readonly name: string;
  /** The largest difference between GPU and CPU in any cell of any scene, in the field's own unit. */
  readonly maxError: number;
  readonly tolerance: number;
  readonly ok: boolean;
  /** Where the largest difference is; absent when there is none. */
  readonly where?: string;
}

interface Outcome {
  readonly fields: Record<string, FieldData>;
  readonly counts: Record<string, bigint>;
}

async function runOnce(backend: Backend, pass: Pass, scene: Scene, trial: Trial): Promise<Outcome> {
  const fields: Record<string, Field> = {};
  const tally = pass.counters && backend.createTally(pass.counters);
  try {
    for (const [name, [access, type]] of Object.entries(pass.fields)) {
      const { width, height } = type.coarse?.(scene.grid) ?? scene.grid;
      fields[name] = await backend.createField(type, width, height);
      if (access !== 'write') await backend.write(fields[name], scene.data[trial.inputs?.[name] ?? name]);
    }
    await new Scheduler(backend).run(call(pass, { fields, tally, ...trial }));
    const outcome: Outcome = { fields: {}, counts: (await tally?.read()) ?? {} };
    for (const [name, field] of Object.entries(fields)) outcome.fields[name] = await backend.read(field);
    return outcome;
  } finally {
    for (const resource of [...Object.values(fields), tally]) resource?.destroy();
  }
}

function laneValue(word: number, { shift, bits, signed }: Lane): number {
  const top = word << (32 - shift - bits);
  return signed ? top >> (32 - bits) : top >>> (32 - bits);
}

/** The largest difference in any lane, and the texel that has it. A NaN on either side is an infinite difference. */
export function largestDifference(type: FieldType, a: FieldData, b: FieldData): { error: number; texel: number } {
  const words = wordsPerTexel(type.format);
  const worst = { error: 0, texel: 0 };
  const note = (difference: number, word: number): void => {
    const error = Number.isNaN(difference) ? Infinity : Math.abs(difference);
    if (error > worst.error) Object.assign(worst, { error, texel: Math.floor(word / words) });
  };
  for (let word = 0; word < a.length; word++) {
    if (!type.lanes) note(a[word] - b[word], word);
    for (const lane of type.lanes ?? []) {
      if (lane.word === word % words) note(laneValue(a[word], lane) - laneValue(b[word], lane), word);
    }
  }
  return worst;
}

export interface VerifyOptions extends JobOptions {
  /** The names of the passes to check; by default, all. */
  readonly only?: readonly string[];
}

/** Runs every pass alone, on `backend` and on its CPU twin, from the same inputs. */
export async function verify(backend: Backend, job: VerifyOptions = {}): Promise<PassReport[]> {
  const chosen = REGISTRY.filter(({ pass }) => job.only?.includes(pass.name) ?? true);
  const scenes = await createScenes();
  const cpu = new CpuBackend();
  const reports: PassReport[] = [];
  for (const { pass, trials } of chosen) {
    let worst: { maxError: number; where?: string } = { maxError: 0 };
    const note = (maxError: number, where: string): void => {
      if (maxError > worst.maxError) worst = { maxError, where };
    };
    for (const scene of scenes) {
      const { width, height } = scene.grid;
      for (const trial of trials(scene)) {
        job.signal?.throwIfAborted();
        const actual = await runOnce(backend, pass, scene, trial);
        const expected = await runOnce(cpu, pass, scene, trial);
        for (const [name, [, type]] of Object.entries(pass.fields)) {
          const { error, texel } = largestDifference(type, actual.fields[name], expected.fields[name]);
          note(error, `${name} at (${texel % width}, ${Math.floor(texel / width)}) in the scene "${scene.name}"`);
        }
        // A counter sums over cells, so each cell may add the tolerance to it.
        for (const [name, count] of Object.entries(expected.counts)) {
          const error = Math.abs(Number(actual.counts[name] - count)) / (width * height);
          note(error, `the counter ${name} in the scene "${scene.name}"`);
        }
      }
    }
    reports.push({ name: pass.name, tolerance: pass.tolerance, ok: worst.maxError <= pass.tolerance, ...worst });
    job.onProgress?.(reports.length / chosen.length);
  }
  return reports;
}
