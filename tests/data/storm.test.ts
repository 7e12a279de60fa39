import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useFolder } from '../support/app.ts';
import { cliJson, readMap } from '../support/cli.ts';
import { axisBias, percentile, spikesAndWells } from '../support/measures.ts';

const path = useFolder();
const file = join(process.env.THALWEG_DATA ?? '../shared/data', 'derived', 'bt_f32_deflate_pred3.tif');

test('2,000 steps on a window of Big Tujunga cut channels and lay fans, with no spikes and no bias', async () => {
  const { ledger } = await cliJson('erode', file, '--out', path('eroded'), '--steps', 2000, '--layers', 'height');
  const [{ grid, heights: before }, { heights }] = [await readMap(file), await readMap(path('eroded', 'height.tif'))];
  const change = heights.map((z, i) => z - before[i]);
  expect(ledger.drift).toEqual({ water: 0, ground: 0 });
  expect([percentile(change, 0.02) < -3, percentile(change, 0.98) > 3]).toEqual([true, true]);
  expect(Math.abs(axisBias(change, grid.width, grid.height))).toBeLessThanOrEqual(0.05);
  const [was, is] = [before, heights].map((own) => spikesAndWells(own, grid.width, grid.height, 3));
  expect(is).toBeLessThanOrEqual(was);
});
