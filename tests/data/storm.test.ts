import { execFileSync } from 'node:child_process';
import { test } from 'vitest';
import { useFolder } from '../support/app.ts';
import { BIG_TUJUNGA, expectChannelsAndFans } from '../support/tujunga.ts';

const path = useFolder();
/** Column, row, width and height. It holds the canyon's floor, since headwaters alone have nowhere to lay a fan. */
const MOUNTAIN_FRONT = ['60', '330', '260', '180'];

// A window's axis bias is mostly the grain of its own few valleys, so the long tests take that on the whole map.
test('2,000 steps on a window of Big Tujunga cut channels and lay fans, with no spikes', async () => {
  execFileSync('gdal_translate', ['-q', '-srcwin', ...MOUNTAIN_FRONT, BIG_TUJUNGA, path('front.tif')]);
  await expectChannelsAndFans(path('front.tif'), path('eroded'));
});
