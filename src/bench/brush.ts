import type { Backend } from '../compute/backend.ts';
import type { Size } from '../core/grid.ts';
import { Terrain } from '../engine/terrain.ts';
import type { Brush } from '../landforms/brushes/stroke.ts';
import { type Figure, median, type Result, seconds } from './copy.ts';
import { fractalMap } from './fractal.ts';

const SMALL_SIDE = 512;
const RADIUS_CELLS = 32;
const DABS = 21;
const UNDO_BYTES = 256 << 20;
const TOOLS: readonly Brush['tool'][] = ['raise', 'smooth', 'erode', 'rain', 'mask'];

/** With each tool, and with Undo on as in the app. */
async function dabMs(backend: Backend, size: Size): Promise<number[]> {
  const terrain = await Terrain.create(backend, await fractalMap(backend, size), { sliceMs: 100 });
  terrain.undoHistory.budgetBytes = UNDO_BYTES;
  const medians: number[] = [];
  for (const tool of TOOLS) {
    const [action, times]: [{ label: string }, number[]] = [{ label: tool }, []];
    while (times.length < DABS) {
      const from = [size.width / 2 + times.length, size.height / 2] as const;
      const stroke = { tool, radiusCells: RADIUS_CELLS, strength: 40, from, seconds: 1 / 60 };
      times.push(await seconds(() => terrain.editor.stroke(stroke, action, true).then(() => backend.finish())));
    }
    medians.push(1000 * median(times));
  }
  await terrain.destroy();
  return medians;
}

export async function benchBrush(backend: Backend, size: Size): Promise<Result> {
  const small = await dabMs(backend, { width: SMALL_SIDE, height: SMALL_SIDE });
  const large = await dabMs(backend, size);
  const figures = TOOLS.flatMap((tool, index): Figure[] => [
    { name: `${tool}Ms`, label: `A dab of ${tool}, ${2 * RADIUS_CELLS} cells wide`, value: large[index], unit: 'ms' },
    { name: `${tool}Ratio`, label: `Against ${SMALL_SIDE}²`, value: large[index] / small[index], unit: '×' },
  ]);
  return { figures };
}
