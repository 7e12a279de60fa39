import { expect, test } from 'vitest';
import { useFolder } from '../support/app.ts';
import { axisBias } from '../support/measures.ts';
import { BIG_TUJUNGA, expectChannelsAndFans } from '../support/tujunga.ts';

const path = useFolder();

test('2,000 steps on all of Big Tujunga cut channels and lay fans, with no spikes and no bias', async () => {
  const { grid, change } = await expectChannelsAndFans(BIG_TUJUNGA, path('eroded'));
  expect(Math.abs(axisBias(change, grid.width, grid.height))).toBeLessThanOrEqual(0.05);
});
