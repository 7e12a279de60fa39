/** Regions and tiled worlds on the command line. */
import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { beforeAll, expect, test } from 'vitest';
import { interpolate } from '../../src/core/raster.ts';
import { useFolder } from '../support/app.ts';
import { cli, cliJson, readMap } from '../support/cli.ts';

const path = useFolder();
const json = (...names) => JSON.parse(readFileSync(path(...names), 'utf8'));
const build = (folder, ...options) =>
  cliJson('build', path('world', 'project.thalweg'), '--out', path(folder), ...options);
const TILED = ['--size', 256, '--tile-size', 128];

beforeAll(() =>
  cliJson('generate', '--seed', 3, '--size', 64, '--out', path('world'), '--layers', 'project', '--backend', 'cpu'),
);

test('tiles are the one map cut up, a region is part of it, and rivers cross the seams with their water', async () => {
  await Promise.all([build('tiles', ...TILED), build('whole', '--size', 256, '--layers', 'height')]);
  await build('region', '--region', '5000,5000,15000,15000', '--size', 128, '--layers', 'height');
  const { heights } = await readMap(path('whole', 'height.tif'));
  const part = (x, y) => new Float32Array(128 ** 2).map((_, i) => heights[(y + (i >> 7)) * 256 + x + (i & 127)]);
  const { tiles, vrts } = json('tiles', 'manifest.json');
  for (const { x, y, file, box } of tiles) {
    const tile = await readMap(path('tiles', file));
    expect([tile.heights, tile.grid.georeference.origin]).toEqual([part(x, y), [box[0], box[3]]]);
  }
  expect((await readMap(path('region', 'height.tif'))).heights).toEqual(part(64, 64));
  expect(readFileSync(path('tiles', vrts.height), 'utf8').match(/height_x\d_y\d\.tif/g)).toHaveLength(4);

  const rivers = tiles.flatMap(({ column, row }) => json('tiles', `rivers_x${column}_y${row}.geojson`).features);
  const onSeams = (end, flow) =>
    rivers
      .map(({ geometry, properties }) => [...geometry.coordinates.at(end), properties[flow]])
      .filter(([x, y]) => x === 10_000 || y === 10_000)
      .sort();
  expect(onSeams(-1, 'discharge')).toEqual(onSeams(0, 'inflow'));
  expect(onSeams(0, 'inflow').length).toBeGreaterThan(2);
});

test('two workers give the same bytes, and a run goes on only from whole tiles of its own world', async () => {
  await Promise.all(['0,1', '1,1'].map((tile) => build('shared', ...TILED, '--tile', tile)));
  truncateSync(path('shared', 'height_x1_y1.tif'), 5000);
  expect(await build('shared', ...TILED)).toMatchObject({ built: 3, kept: 1 });
  const files = (folder) =>
    readdirSync(path(folder)).flatMap((name) =>
      name === 'report.json' ? [] : [name, readFileSync(path(folder, name))],
    );
  expect(files('shared')).toEqual(files('tiles'));
  expect(await build('shared', ...TILED, '--tile', '0,0', '--set', 'seaLevelM=30')).toMatchObject({
    built: 1,
    kept: 0,
  });
});

test('for Unity, heights and masks are the same along the edges that tiles share', async () => {
  const layers = ['splat', 'normal', 'slope', 'curvature', 'flow', 'water', 'biomes', 'map', 'flow-map'];
  await build(
    'unity',
    '--size',
    256,
    '--tile-size',
    129,
    '--target',
    'unity',
    '--layers',
    ['height', ...layers].join(),
  );
  const column = (data, x, words) =>
    Array.from({ length: 129 * words }, (_, i) => data[(129 * Math.floor(i / words) + x) * words + (i % words)]);
  const row = (data, y, words) => [...data.subarray(129 * y * words, 129 * (y + 1) * words)];
  for (const layer of layers) {
    const [southWest, southEast, northWest] = ['0_0', '1_0', '0_1'].map((own) =>
      decode(readFileSync(path('unity', `unity_${layer}_${own}.png`))),
    );
    const { channels, data } = southWest;
    expect([layer, column(data, 128, channels), row(data, 0, channels)]).toEqual([
      layer,
      column(southEast.data, 0, channels),
      row(northWest.data, 128, channels),
    ]);
    expect(new Set(column(data, 128, channels)).size).toBeGreaterThan(1);
  }
  const [west, east] = ['0_0', '1_0'].map((own) => readFileSync(path('unity', `unity_${own}.raw`)));
  expect(column(west, 128, 2)).toEqual(column(east, 0, 2));
});

test('water, splines and scatter points lie on the tiles’ ground, in the axes of the whole world', async () => {
  const layers = ['--layers', 'height,water-surface,splines,scatter'];
  await Promise.all([
    build('engine', ...TILED, ...layers),
    build('one', '--size', 256, '--tile-size', 256, '--layers', 'water-surface'),
  ]);
  const whole = (await readMap(path('one', 'water-surface_x0_y0.tif'))).heights;
  const splines = [];
  for (const { x, y, column, row, box } of json('engine', 'manifest.json').tiles) {
    const file = (layer, ending) => path('engine', `${layer}_x${column}_y${row}.${ending}`);
    const [{ heights }, { heights: levels }] = await Promise.all(
      ['height', 'water-surface'].map((layer) => readMap(file(layer, 'tif'))),
    );
    expect(levels).toEqual(levels.map((_, i) => whole[(y + (i >> 7)) * 256 + x + (i & 127)]));
    expect(levels.filter((levelM, i) => levelM < heights[i] || (heights[i] <= 0 && levelM !== 0))).toHaveLength(0);
    expect(levels.some((levelM) => levelM > 0)).toBe(true);

    const points = readFileSync(file('scatter', 'csv'), 'utf8').trim().split('\n').slice(1);
    const astray = points.filter((line) => {
      const [east, north, upM] = line.split(',').map(Number);
      const [u, v] = [(east - box[0]) / 78.125 - 0.5, (box[3] - north) / 78.125 - 0.5];
      if (!(upM >= 0 && Math.min(u, v) > -1e-3 && Math.max(u, v) < 128.001)) return true;
      const raster = { width: 128, height: 128, wrap: false };
      return Math.max(u, v) < 127 && !(Math.abs(interpolate(raster, heights, u, v) - upM) < 0.05);
    });
    expect([points.length > 1000, astray]).toEqual([true, []]);
    splines.push(...JSON.parse(readFileSync(file('splines', 'json'), 'utf8')).rivers);
  }
  const onSeams = (end) =>
    splines
      .map(({ points }) => points.at(end))
      .filter(([x, y]) => x === 10_000 || y === 10_000)
      .sort();
  expect([onSeams(-1), onSeams(0).length > 2]).toEqual([onSeams(0), true]);
});

test.each([
  [['--region', '0,0,30000,9000'], /not within the map/],
  [['--region', '0,0,9000'], /WEST,SOUTH,EAST,NORTH/],
  [['--size', 16_384], /--tile-size 4096/],
  [['--size', 1_000_000, '--tile-size', 8192], /limit is 262,144/],
  [['--size', 65_536, '--tile-size', 64], /most is 4096/],
  [[...TILED, '--tile', '2,0'], /no tile 2,0.*1,1/],
  [[...TILED, '--layers', 'occlusion'], /no tiled layer "occlusion"/],
  [[...TILED, '--target', 'unreal'], /505, 1009/],
])('%j is refused before any work', async (options, message) => {
  writeFileSync(path('recipe.json'), '{"preset": "island"}');
  const { code, stderr } = await cli('build', path('recipe.json'), '--out', path('none'), ...options);
  expect([code, stderr, stderr.includes('Adapter')]).toEqual([2, expect.stringMatching(message), false]);
});
