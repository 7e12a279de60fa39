import { join } from 'node:path';
import { expect } from 'vitest';
import { cliJson, readMap } from './cli.ts';
import { percentile, spikesAndWells } from './measures.ts';

export const BIG_TUJUNGA = join(process.env.THALWEG_DATA ?? '../shared/data', 'bigtujunga_srtm_utm.tif');

/** The file is in whole metres. At a whole margin, its own summits would count once a flank lost a millimetre. */
const SPIKE_M = 3.5;

/** Runs 2,000 steps at the defaults, expects channels, fans and no new spikes, and gives the change in height. */
export async function expectChannelsAndFans(file, folder) {
  const { ledger } = await cliJson('erode', file, '--out', folder, '--steps', 2000, '--layers', 'height');
  const [{ grid, heights: before }, { heights }] = [await readMap(file), await readMap(join(folder, 'height.tif'))];
  const change = heights.map((z, i) => z - before[i]);
  expect(ledger.drift).toEqual({ water: 0, ground: 0 });
  expect(percentile(change, 0.02)).toBeLessThan(-3);
  expect(percentile(change, 0.98)).toBeGreaterThan(3);
  const [was, is] = [before, heights].map((own) => spikesAndWells(own, grid.width, grid.height, SPIKE_M));
  expect(is).toBeLessThanOrEqual(was);
  return { grid, change };
}
