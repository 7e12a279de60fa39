import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useFolder } from '../support/app.ts';
import { cli, cliJson } from '../support/cli.ts';

const path = useFolder();

test('a RAW file asks for its size, or takes it from its sidecar, and can be cropped and enlarged', async () => {
  const ramp = Uint16Array.from({ length: 120 }, (_, i) => 100 + (i % 12));
  for (const name of ['bare.r16', 'ramp.r16']) writeFileSync(path(name), ramp);
  writeFileSync(path('ramp.json'), '{"width": 12, "height": 10, "bbp": 16, "cellSizeM": [8, 8]}');
  const [bare, enlarged] = await Promise.all([
    cli('info', path('bare.r16')),
    cliJson('info', path('ramp.r16'), ...'--crop 8x10+4+0 --resample 20 --detail 100 --backend cpu'.split(' ')),
  ]);
  expect(bare).toMatchObject({ code: 2, stderr: expect.stringMatching(/240 bytes.*--size WxH/) });
  expect(enlarged).toMatchObject({ width: 16, height: 20, cellSize: [4, 4], mean: expect.closeTo(107.5, 0) });
});
