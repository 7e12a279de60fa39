import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, test, vi } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { useFolder } from '../support/app.ts';
import { cli, cliJson, readMap, startCli } from '../support/cli.ts';
import { mapOf, total } from '../support/maps.ts';

const path = useFolder();
const valley = mapOf(41, 32, [30, 20], (x, y) => (x + y === 0 ? NaN : 5 * Math.abs(x - 20) - 2 * y));
const input = path('valley.tif');
const erode = (...args) => ['erode', input, '--out', path('refused'), ...args];

beforeAll(async () => {
  const bytes = await writeGeoTiff(valley.grid, valley.heights);
  writeFileSync(input, bytes);
  writeFileSync(path('cut.tif'), bytes.subarray(0, 2000));
  writeFileSync(path('words.tif'), 'not a heightmap');
});

test('info describes a file', async () => {
  expect(await cliJson('info', input)).toMatchObject({
    width: 41,
    height: 32,
    cellSize: [30, 20],
    min: -62,
    max: 100,
    voids: 1,
    warnings: [],
  });
  expect((await cli('info', input)).stdout).toMatch(/41 × 32 cells/);
});

test.each(['gpu', 'cpu'])('erode on the %s writes layers that agree with its ledger', async (backend) => {
  const out = path(backend);
  const report = await cliJson(
    'erode',
    input,
    '--out',
    out,
    '--steps',
    200,
    '--backend',
    backend,
    '--edges',
    'closed',
    '--set',
    'rainMmPerHour=500',
  );
  expect(readdirSync(out).sort()).toEqual(['height.tif', 'map.png', 'report.json', 'sediment.tif', 'water.tif']);
  expect(JSON.parse(readFileSync(`${out}/report.json`, 'utf8'))).toEqual(report);
  expect(report).toMatchObject({
    ledger: { drift: { water: 0, ground: 0 } },
    parameters: { edges: 'closed', rainMmPerHour: 500 },
  });
  expect([report.adapter === 'CPU backend', report.peakGpuBytes === 0]).toEqual([backend === 'cpu', backend === 'cpu']);
  expect(report.seconds.total).toBeGreaterThan(report.seconds.compute);
  const [height, water, sediment] = await Promise.all(
    ['height', 'water', 'sediment'].map((name) => readMap(`${out}/${name}.tif`)),
  );
  const volume = ({ heights }) => 600 * total(heights, (value) => value || 0);
  expect(height.heights[0]).toBeNaN();
  expect(volume(water)).toBeCloseTo(report.ledger.water.standing, 0);
  expect(volume(sediment)).toBeGreaterThan(100);
  expect(volume(height) + volume(sediment) + report.ledger.ground.left).toBeCloseTo(volume(valley), 0);
});

test('--layers and --sea-level', async () => {
  const report = await cliJson(
    'erode',
    input,
    '--out',
    path('sea'),
    '--steps',
    50,
    '--layers',
    'water',
    '--sea-level',
    -30,
  );
  expect(readdirSync(path('sea')).sort()).toEqual(['report.json', 'water.tif']);
  expect(report.ledger.water.toSea).toBeGreaterThan(0);
});

test.runIf(process.platform === 'linux')(
  'with no driver it says so and uses the CPU, unless the GPU was asked for',
  async () => {
    const env = { VK_ICD_FILENAMES: path('none.json') };
    const args = ['erode', input, '--out', path('fallback'), '--steps', 1];
    expect(await startCli(args, env).done).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/CPU backend stands in/),
    });
    expect(await startCli([...args, '--backend', 'gpu'], env).done).toMatchObject({ code: 1, stdout: '' });
  },
);

test('verify passes on Dawn', async () => {
  const { passes } = await cliJson('verify');
  expect(passes.length).toBeGreaterThan(10);
  for (const { maxError, tolerance, ok } of passes) expect([ok, maxError <= tolerance]).toEqual([true, true]);
});

test('erode --model ages raises and carves, and its ledger balances', async () => {
  const report = await cliJson(
    'erode',
    input,
    '--out',
    path('ages'),
    '--model',
    'ages',
    '--steps',
    3,
    '--set',
    'yearsPerStep=5000',
  );
  expect(report).toMatchObject({ model: 'ages', simulatedYears: 15_000, ledger: { drift: { water: 0, ground: 0 } } });
  for (const flow of ['uplifted', 'incised', 'left']) expect(report.ledger.ground[flow]).toBeGreaterThan(0);
});

test('erode --model simple rains by the tick, moves ground, and claims no span of time', async () => {
  const options = ['--model', 'simple', '--steps', 20, '--set', 'rainPerTick=0.0625'];
  const report = await cliJson('erode', input, '--out', path('simple'), ...options);
  expect(report).toMatchObject({ model: 'simple', steps: 20, ledger: { drift: { water: 0, ground: 0 } } });
  expect(Object.keys(report).filter((key) => key.startsWith('simulated'))).toEqual([]);
  expect(report.ledger.water.rain).toBe(20 * 0.0625 * (41 * 32 - 1) * 30 * 20);
  expect(report.ledger.ground.left).toBeGreaterThan(0);
  const { heights } = await readMap(path('simple', 'height.tif'));
  const worn = heights.map((height, i) => valley.heights[i] - height || 0);
  expect(Math.max(...worn)).toBeGreaterThan(0.1);
  expect(Math.max(...worn)).toBeLessThanOrEqual(20 * 0.01);
});

test('bench times drainage and Ages, with or without RichDEM', async () => {
  const { drain, ages } = (await cliJson('bench', 'drain', 'ages', '--size', '96x64')).benchmarks;
  for (const value of [drain.seconds, drain.pitPercent, drain.peakBytes, ages.copiesPerStep])
    expect(value).toBeGreaterThan(0);
});

test('bench gives the GPU and the CPU side by side', async () => {
  const { storm } = (await cliJson('bench', 'storm', '--size', 64)).benchmarks;
  expect(storm).toMatchObject({ bytesMoved: 72, stateBytes: 40, wetPercent: 100 });
  for (const name of ['copiesPerStep', 'rate', 'cpuRate']) expect(storm[name]).toBeGreaterThan(0);
});

test.each([
  [['info', path('missing.tif')], /missing\.tif.*no such file/],
  [['info', path('cut.tif')], /cut\.tif/],
  [['info', path('words.tif')], /not in a format/],
  [['info', input, '--range', '5'], /MIN:MAX/],
  [['info', input, '--cell-size', '0'], /from 0\.01/],
  [['erode', input], /--out/],
  [['erode', input, '--out', input], /file is in the way/],
  [erode('--steps', '-1'), /whole number/],
  [erode('--set', 'roughness=9'), /roughness cannot be 9.*0\.01 to 0\.3/],
  [erode('--set', 'rain=1'), /no parameter "rain".*rainMmPerHour/],
  [erode('--model', 'simple', '--fill-rivers'), /for Storm, since Simple/],
  [erode('--layers', 'gold'), /no layer "gold".*height/],
  [erode('--sea-level', '99999'), /-14000 to 14000/],
  [['bench', '--size', '9000'], /8 to 8192/],
  [['fly'], /unknown command/],
])('%j exits 2 with the cause, and writes nothing', async (args, message) => {
  const { code, stdout, stderr } = await cli(...args);
  expect([code, stdout, existsSync(path('refused'))]).toEqual([2, '', false]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('an interrupted run leaves the earlier files as they were', async () => {
  const contents = () => readdirSync(path('cpu')).map((name) => [name, readFileSync(path('cpu', name))]);
  const before = contents();
  const { child, output, done } = startCli(['erode', input, '--out', path('cpu'), '--steps', 1e9]);
  await vi.waitUntil(() => output.stderr.includes('Adapter'), 60_000);
  child.kill('SIGINT');
  expect((await done).code).toBe(1);
  expect(contents()).toEqual(before);
});
