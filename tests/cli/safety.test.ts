/** No command replaces its input, and none claims a success that it did not have. */
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { useFolder } from '../support/app.ts';
import { cli, start } from '../support/cli.ts';
import { VALLEY } from '../support/studio.ts';

const path = useFolder();
let bytes;
const shell = (line, cwd = path()) =>
  start('bash', ['-c', `set -o pipefail; "${process.execPath}" "${resolve('src/cli/launch.js')}" ${line}`], { cwd })
    .done;

beforeAll(async () => {
  bytes = await writeGeoTiff(VALLEY.grid, VALLEY.heights);
  writeFileSync(path('valley.tif'), bytes);
});

test.each([
  ['erode', 'height.tif', '--steps', 1],
  ['drain', 'filled.tif'],
  ['rivers', 'height.tif', '--sea-level', 350],
])('%s refuses to write over its input, by any path', async (command, name, ...options) => {
  mkdirSync(path(command));
  symlinkSync(path(command), path(`${command}-link`));
  writeFileSync(path(command, name), bytes);
  const { code, stderr } = await cli(
    command,
    path(command, name),
    '--out',
    path(`${command}-link`),
    '--backend',
    'cpu',
    ...options,
  );
  expect([code, stderr]).toEqual([2, expect.stringMatching(/input/)]);
  expect([readdirSync(path(command)), readFileSync(path(command, name)).equals(bytes)]).toEqual([[name], true]);
});

test.each(['erode ../valley.tif --out ""', 'generate --size 32 --out ""', 'convert ../valley.tif ""'])(
  '%s is refused',
  async (line) => {
    mkdirSync(path('here'), { recursive: true });
    expect([(await shell(line, path('here'))).code, readdirSync(path('here'))]).toEqual([2, []]);
  },
);

test('a reader that leaves early does not stop the files from being written', async () => {
  await shell('erode valley.tif --out piped --steps 30 --backend cpu 2>&1 | head -1');
  expect(existsSync(path('piped', 'height.tif'))).toBe(true);
});

test('a result that cannot be printed is a failure', async () => {
  // Opened for reading, so that every write to it fails.
  const { code, stderr } = await shell('info valley.tif --json 1<valley.tif');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: /)]);
});

test('convert refuses to be its own output', async () => {
  const { code } = await shell('convert valley.tif valley.tif --resample 16');
  expect([code, readFileSync(path('valley.tif')).equals(bytes)]).toEqual([2, true]);
});
