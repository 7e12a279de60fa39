/** What the tests of editing and of undo share. It runs in the lab page. */

import { smoothstep } from '../../src/core/math.ts';
import { fractal } from '../../src/core/noise.ts';
import { processNamed } from '../../src/engine/processes.ts';
import { Terrain } from '../../src/engine/terrain.ts';
import { terraces } from '../../src/landforms/brushes/remap.ts';
import { mapOf, sameBits } from './maps.ts';

/** 75×67 oblong cells that fall eastwards to below zero. The north is smooth and the rest rough, with a void at 30,30. */
export function hillside() {
  const roughM = (x, y) => 14 * smoothstep(10, 20, y) * fractal(x / 9, y / 9, 3, 0.5, 2);
  return mapOf(75, 67, [10, 12], (x, y) => (x === 30 && y === 30 ? NaN : 130 - 2 * x + roughM(x, y)));
}

/** A terrain that keeps a undo history, with a sea, and no river of its own to stop a drawn one. */
export async function editable(backend, map = hillside(), options = {}) {
  const terrain = await Terrain.create(backend, map, {
    ...options,
    parameters: { sea: true, riverAreaM2: 1e14, ...options.parameters },
  });
  terrain.undoHistory.budgetBytes = 2 ** 26;
  return terrain;
}

export function strokeOf(tool, changes = {}) {
  return { tool, radiusCells: 12, strength: 50, seconds: 0.2, from: [24, 27], to: [46, 40], ...changes };
}

const stroke = (tool) => (terrain) => terrain.brush(strokeOf(tool));

/** Each changes the ground of `hillside` on both sides of column 36, as one action. */
export const GROUND_EDITS = {
  river: (terrain) => {
    const line = [
      [4, 5],
      [70, 5],
    ];
    return terrain.rivers.add(line, { seed: 1 });
  },
  ...Object.fromEntries(
    ['raise', 'lower', 'smooth', 'flatten', 'roughen', 'erode'].map((tool) => [tool, stroke(tool)]),
  ),
  stamp: ({ editor }) => {
    const picture = { width: 2, height: 2, values: Float32Array.of(0.2, 1, 0.6, 0.4) };
    return editor.stamp({ picture, at: [36, 60], radiusCells: 15, heightM: -40, turnDeg: 30 });
  },
  terrace: ({ editor }) => editor.remap({ lowM: 0, highM: 140, curve: terraces(7, 1) }, { label: 'Terrace' }),
  storm: (terrain) => terrain.runStorm(17).then(() => terrain.undoHistory.endRun()),
  simple: (terrain) => terrain.runSimple(5).then(() => terrain.undoHistory.endRun()),
  ages: (terrain) => terrain.runAges(2).then(() => terrain.undoHistory.endRun()),
};

/** Every word of every cell, which `read` would round. */
export function wordsOf(terrain) {
  return terrain.inspect(({ backend, fields }) => backend.read(fields.cells));
}

export async function hasWords(terrain, words) {
  return sameBits(await wordsOf(terrain), words);
}

/** How far each cell's ground rose, in metres. */
export function risesM(before, after) {
  return Float64Array.from(
    { length: before.length / 4 },
    (_, i) => ((after[4 * i] | 0) - (before[4 * i] | 0)) / 2 ** 16,
  );
}

/** Whether the ledger balances exactly. */
export async function balanced(terrain) {
  const { drift } = await terrain.ledger();
  return drift.water === 0 && drift.ground === 0;
}

/** More steps of the run that is going on, as the app asks for them. */
export function keepRunning(terrain, model, steps) {
  return terrain.stepper.run(processNamed(model), steps, {}, true);
}
