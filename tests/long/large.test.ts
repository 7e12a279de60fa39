import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { useFolder } from '../support/app.ts';
import { cliJson, readMap } from '../support/cli.ts';
import { largest, mapOf } from '../support/maps.ts';

const path = useFolder();

test('erode runs both models at 8192², within 64 bytes a cell and with no drift', async () => {
  const map = mapOf(
    8192,
    8192,
    30,
    (x, y) => 2000 + Math.round(300 * Math.sin(x / 210) * Math.sin(y / 170)) - y / 8 + (x > 4000 ? 90 : 0),
  );
  writeFileSync(path('large.tif'), await writeGeoTiff(map.grid, map.heights));
  for (const [model, steps] of [
    ['storm', 8],
    ['ages', 1],
  ]) {
    const report = await cliJson(
      'erode',
      path('large.tif'),
      '--out',
      path(model),
      '--model',
      model,
      '--steps',
      steps,
      '--layers',
      'height',
    );
    expect(report.ledger.drift).toEqual({ water: 0, ground: 0 });
    expect(report.peakGpuBytes / 8192 ** 2).toBeLessThanOrEqual(64);
    expect(
      largest((await readMap(path(model, 'height.tif'))).heights, (z, i) => Math.abs(z - map.heights[i])),
    ).toBeGreaterThan(0);
  }
});
