import { CELLS } from '../core/cells.ts';
import type { FieldData } from '../core/field.ts';
import type { Grid } from '../core/grid.ts';
import { hash } from '../core/hash.ts';
import { fractal } from '../core/noise.ts';
import { defaults } from '../core/parameters.ts';
import { call } from '../core/pass.ts';
import { Scheduler } from '../core/scheduler.ts';
import { CpuBackend } from '../cpu/backend.ts';
import { writeLayers } from '../map/layers.ts';
import { separateStages } from '../storm/advance.ts';
import { cover } from '../storm/cover.ts';
import { STORM_PARAMETERS, type StormParameters } from '../storm/parameters.ts';
import { Storm } from '../storm/storm.ts';

/** A map in the middle of a storm, for passes to be compared on. */
export interface Scene {
  readonly name: string;
  readonly grid: Grid;
  readonly parameters: StormParameters;
  /** Field contents, by the names that passes bind them to. */
  readonly data: Readonly<Record<string, FieldData>>;
}

/** Hills with a plateau, one-cell pits, a cliff, a lake bed and voids, one of them in a corner. */
export function awkwardHeights({ width, height, cellSizeM }: Grid, seed: number): Float32Array {
  return Float32Array.from({ length: width * height }, (_, index) => {
    const x = index % width;
    const y = Math.floor(index / width);
    const chance = hash(x, y, seed) % 97;
    if (chance === 0 || index === 0 || Math.hypot(x - 0.7 * width, y - 0.3 * height) < 0.08 * width) return NaN;
    const hills = Math.min(4 * fractal(x / 11, y / 11, 4, 0.5, seed) + 0.04 * x, 2.5);
    return cellSizeM[0] * (hills + (y > 0.8 * height ? 5 : 0) - (chance === 1 ? 2 : 0));
  });
}

async function stormScene(name: string, grid: Grid, changes: Partial<StormParameters>): Promise<Scene> {
  const parameters = { ...defaults(STORM_PARAMETERS, grid.cellSizeM[0]), ...changes };
  const backend = new CpuBackend();
  const scheduler = new Scheduler(backend);
  const heights = awkwardHeights(grid, grid.width);
  const depths = heights.map((height) => (height < 0 ? -height : 0.02 * grid.cellSizeM[0]));
  const cells = await backend.createField(CELLS, grid.width, grid.height);
  await writeLayers(backend, cells, heights, depths);
  await scheduler.run(call(cover, { fields: { cells }, p: { addedSoil: 300 * grid.cellSizeM[0] } }));
  const storm = await Storm.create(backend, grid, cells);
  for (let step = 0; step < 12; step++) await storm.step(scheduler, parameters);
  // Stopping short of the stages that empty cells leaves each of them something to do.
  await storm.step(scheduler, parameters, separateStages.slice(0, 3));
  const fields = Object.entries(storm.fields).map(async ([key, field]) => [key, await backend.read(field)]);
  return { name, grid, parameters, data: { ...Object.fromEntries(await Promise.all(fields)), heights: depths } };
}

/** Odd, non-square grids with each kind of edge, a sea, unequal cell sides, and the smallest size. */
export async function createScenes(): Promise<Scene[]> {
  return [
    await stormScene('open', { width: 83, height: 53, cellSizeM: [30, 30] }, { rainMmPerHour: 2000 }),
    await stormScene('closed', { width: 37, height: 71, cellSizeM: [2, 3.5] }, { edges: 'closed' }),
    await stormScene('sea', { width: 67, height: 35, cellSizeM: [90, 45] }, { sea: true, seaLevelM: 20 }),
    await stormScene('smallest', { width: 8, height: 8, cellSizeM: [10, 10] }, { edges: 'closed' }),
  ];
}
