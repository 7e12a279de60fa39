/** What the jobs of a day's use cost the host: read-backs, bytes, script and the longest task. */
import type { Backend } from '../compute/backend.ts';
import type { Size } from '../core/grid.ts';
import { drain } from '../drainage/drainage.ts';
import { Terrain } from '../engine/terrain.ts';
import { generate } from '../generation/world/generate.ts';
import type { Figure, Result } from './copy.ts';
import { MAX_PEAK_BYTES } from './drain.ts';
import { estimatedMs, type HostCost, hostCostOf } from './host-cost.ts';

/** As the app has them on a GPU. */
const SLICE_MS = 8;
const UNDO_BYTES = 512 << 20;
const RADIUS_SHARE = 1 / 24;
const [STORM_STEPS, AGES_STEPS, DABS] = [8, 3, 30];
const MAX_TASK_MS = 16;
/** On a smaller map, fixed costs outweigh those of the cells. */
const TARGET_CELLS = 2048 ** 2;

type Column =
  | 'readBacks'
  | 'bytesRead'
  | 'bytesMoved'
  | 'allocations'
  | 'dispatches'
  | 'scriptMs'
  | 'longestTaskMs'
  | 'estimatedMs';
type Targets = Partial<Record<Column, number>>;

const COLUMNS: Readonly<Record<Column, readonly [label: string, unit: string]>> = {
  readBacks: ['read-backs', ''],
  bytesRead: ['read', 'bytes a cell'],
  bytesMoved: ['to and fro', 'bytes a cell'],
  allocations: ['allocations', ''],
  dispatches: ['dispatches', ''],
  scriptMs: ['script', 'ms'],
  longestTaskMs: ['longest task', 'ms'],
  estimatedMs: ['estimate of the host’s time with a mid-range GPU', 'ms'],
};

/** `times` is how often the job was done in the `cost`. */
function figuresOf(
  name: string,
  job: string,
  cost: HostCost,
  cells: number,
  times: number,
  targets: Targets,
): Figure[] {
  const totals = {
    ...cost,
    bytesRead: cost.bytesRead / cells,
    bytesMoved: (cost.bytesRead + cost.bytesWritten) / cells,
    estimatedMs: estimatedMs(cost),
  };
  return (Object.keys(COLUMNS) as Column[]).map((column) => ({
    name: `${name}${column[0].toUpperCase()}${column.slice(1)}`,
    label: `${job}: ${COLUMNS[column][0]}`,
    value: totals[column] / (column === 'longestTaskMs' ? 1 : times),
    unit: COLUMNS[column][1],
    atMost: cells >= TARGET_CELLS ? targets[column] : undefined,
  }));
}

/** Does each job once, in the order of a person's work, and gives its figures. */
async function measureJobs(backend: Backend, size: Size): Promise<Figure[]> {
  const cells = size.width * size.height;
  const figures: Figure[] = [];
  const measure = async <T>(
    name: string,
    job: string,
    times: number,
    targets: Targets,
    work: () => Promise<T>,
  ): Promise<T> => {
    let result: T | undefined;
    const cost = await hostCostOf(backend, async () => {
      result = await work();
    });
    figures.push(...figuresOf(name, job, cost, cells, times, targets));
    return result as T;
  };
  const live = { longestTaskMs: MAX_TASK_MS };
  const made: Record<number, Targets> = {
    [2048 ** 2]: { readBacks: 150, bytesMoved: 16 },
    [8192 ** 2]: { bytesMoved: 10 },
  };
  const { world, terrain } = await measure(
    'generate',
    'Generate and create',
    1,
    { ...live, ...made[cells] },
    async () => {
      const world = await generate(backend, { preset: 'continent', seed: 2, ...size }, { sliceMs: SLICE_MS });
      const options = { parameters: world.parameters, sliceMs: SLICE_MS, undoBytes: 0 };
      return { world, terrain: await Terrain.create(backend, world, options) };
    },
  );
  await measure('drain', 'Drain and list features', 1, { readBacks: 12, bytesRead: 2 }, async () => {
    const drainage = await drain(backend, world, { parameters: world.parameters, sliceMs: SLICE_MS });
    await drainage.features().finally(() => drainage.destroy());
  });

  terrain.undoBytes = UNDO_BYTES;
  const radiusCells = Math.max(2, Math.round(RADIUS_SHARE * Math.max(size.width, size.height)));
  const action = { label: 'Raise' };
  await measure('dab', 'A dab', DABS, { ...live, readBacks: 0, scriptMs: 2 }, async () => {
    for (let dab = 0; dab < DABS; dab++) {
      const from = [size.width / 2 + (dab * radiusCells) / 16, size.height / 2] as const;
      await terrain.editor.stroke({ tool: 'raise', radiusCells, strength: 40, from, seconds: 1 / 60 }, action, true);
      await backend.finish();
    }
  });
  await measure('strokeEnd', 'The end of that stroke', 1, live, () => terrain.editor.endStroke());
  terrain.undoBytes = 0;

  await terrain.runAges(1);
  await measure('ages', 'An Ages step', AGES_STEPS, { ...live, readBacks: 6, allocations: 0 }, () =>
    terrain.runAges(AGES_STEPS),
  );
  await terrain.runStorm(STORM_STEPS);
  await measure('storm', 'A Storm step', STORM_STEPS, live, () => terrain.runStorm(STORM_STEPS));
  await terrain.destroy();
  return figures;
}

export async function benchHost(backend: Backend, size: Size): Promise<Result> {
  // Compiles the shaders.
  await measureJobs(backend, { width: 96, height: 96 });
  const figures = await measureJobs(backend, size);
  const peak = backend.peakGpuBytes / (size.width * size.height);
  return {
    figures: [
      ...figures,
      {
        name: 'peakBytes',
        label: 'Peak',
        value: peak,
        unit: 'bytes a cell',
        atMost: size.width * size.height >= TARGET_CELLS ? MAX_PEAK_BYTES : undefined,
      },
    ],
  };
}
