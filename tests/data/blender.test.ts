import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { useFolder } from '../support/app.ts';
import { cliJson, readMap } from '../support/cli.ts';

const SOURCE = resolve(process.env.THALWEG_DATA ?? '../shared/data', 'derived/bt_be_lzw_pred2.tif');
const path = useFolder();

test.each([
  ['exr', []],
  ['png', []],
  ['exr', ['--tile-size', 100]],
  ['png', ['--tile-size', 65]],
])('following the note for %s %j puts every vertex on its sample', async (format, tiles) => {
  const map = await readMap(SOURCE);
  // Some of the ground is below 0.
  const [{ grid }, heights] = [map, map.heights.map((heightM) => heightM - 1200)];
  writeFileSync(path('map.tif'), await writeGeoTiff(grid, heights));
  const folder = path(`${format}${tiles.join('')}`);
  await cliJson(
    'convert',
    path('map.tif'),
    folder,
    '--target',
    'blender',
    '--layers',
    'height',
    '--format',
    format,
    ...tiles,
  );
  const script = ['--python-exit-code', '1', '--python', 'tests/data/blender.py', '--', folder];
  // Blender looks for its Python along the PATH.
  const env = { ...process.env, PATH: `/usr/bin:${process.env.PATH}` };
  execFileSync('blender', ['--background', '--factory-startup', ...script], { env, stdio: 'pipe' });

  const vertices = new Float32Array(new Uint8Array(readFileSync(resolve(folder, 'vertices'))).buffer);
  const cells = new Set();
  let [aside, above] = [0, 0];
  for (let i = 0; i < vertices.length; i += 3) {
    const [x, y] = [vertices[i] / 30 + (grid.width - 1) / 2, (grid.height - 1) / 2 - vertices[i + 1] / 30];
    const cell = Math.round(y) * grid.width + Math.round(x);
    cells.add(cell);
    aside = Math.max(aside, Math.abs(x - Math.round(x)), Math.abs(y - Math.round(y)));
    above = Math.max(above, Math.abs(vertices[i + 2] - heights[cell]));
  }
  expect(cells.size).toBe(heights.length);
  expect(aside).toBeLessThan(1e-3);
  // Half a 16-bit code is 6 mm.
  expect(above).toBeLessThan(0.007);
});
