import { decode } from 'fast-png';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, test, vi } from 'vitest';
import { shareLayers } from '../../src/cli/exporting.ts';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { InputError } from '../../src/core/errors.ts';
import { heightStatistics } from '../../src/core/heightmap.ts';
import { Network } from '../../src/drainage/network.ts';
import { Terrain } from '../../src/engine/terrain.ts';
import { LayerWriter } from '../../src/io/export/layer-writer.ts';
import { EXPORT_LAYERS } from '../../src/io/export/layers.ts';
import { numbersOf } from '../../src/io/export/numbers.ts';
import { planExport } from '../../src/io/export/plan.ts';
import { sourceOfHeightmap } from '../../src/io/export/source.ts';
import { HEIGHT_FORMATS } from '../../src/io/export/targets.ts';
import { exportTerrain } from '../../src/io/export/terrain-export.ts';
import { streamZip } from '../../src/io/export/zip.ts';
import { joinPieces } from '../../src/io/formats/pieces.ts';
import { collect, exportHeights, readBack } from '../support/export.ts';
import { largest, mapOf, sameBits } from '../support/maps.ts';

const FORMATS = Object.keys(HEIGHT_FORMATS);
const rows = (...values) => mapOf(values[0].length, values.length, 10, (x, y) => values[y][x]);
const codesOf = (bytes) => [...new Uint16Array(bytes.buffer)];
const planOf = (width, height, choice, cellSizeM = [10, 10]) =>
  planExport({ width, height, cellSizeM }, { min: 100, max: 612, mean: 300, voids: 0 }, choice);
const numbers = (plan) => Object.fromEntries(numbersOf(plan));

describe.each(FORMATS)('heights as %s', (format) => {
  const trip = async (map, choice = {}) =>
    readBack((await exportHeights(map, { format, ...choice })).files, `map.${format}`);

  test('rows 1 2 3 and 4 5 6 keep their shape, corners and cell size', async () => {
    const { grid, heights } = await trip(mapOf(3, 2, [10, 15], (x, y) => 1 + x + 3 * y));
    expect(grid).toMatchObject({ width: 3, height: 2, cellSizeM: [10, 15] });
    expect([...heights]).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test('a void stays a void, and a float keeps every bit', async () => {
    const map = mapOf(41, 35, 30, (x, y) => ((x * y) % 17 === 3 ? NaN : 900 * Math.sin(x * y) ** 5));
    const { heights } = await trip(map);
    expect([...heights].map(Number.isNaN)).toEqual([...map.heights].map(Number.isNaN));
    const boundM = HEIGHT_FORMATS[format].coded ? 1800 / 65534 / 2 + 2 ** -15 : 0;
    expect(largest(heights, (z, i) => Math.abs(z - map.heights[i]) || 0)).toBeLessThanOrEqual(boundM);
  });

  test('codes 0, 1, 256, 257 and 65535 come back exactly', async () => {
    const map = rows([0, 1, 256, 257, 65535]);
    expect(sameBits((await trip(map)).heights, map.heights)).toBe(true);
  });
});

test('xllcorner 340620 with 30 m cells is written back as it was', async () => {
  const text = 'ncols 2\nnrows 2\nxllcorner 340620\nyllcorner 4000.1\ncellsize 30\nNODATA_value -1\n1.1 2\n-1 4\n';
  const map = await readBack({ 'in.asc': new TextEncoder().encode(text) }, 'in.asc');
  expect(strFromU8((await exportHeights(map, { format: 'asc' })).files['map.asc'])).toBe(text);
});

describe('tiles', () => {
  test('heights 0 to 4 as two tiles have one range and a shared edge', async () => {
    const { files } = await exportHeights(rows([0, 1, 2, 3, 4]), { format: 'r16', tileSize: 3 });
    expect(codesOf(files['map_x0_y0.r16'])).toEqual([0, 16384, 32768]);
    expect(codesOf(files['map_x1_y0.r16'])).toEqual([32768, 49151, 65535]);
    expect(JSON.parse(strFromU8(files['map_x1_y0.json']))).toMatchObject({ width: 3, bbp: 16, rangeM: [0, 4] });
  });

  test('each lies in its place, and the last ones are smaller', async () => {
    const { files } = await exportHeights(
      mapOf(8, 7, 10, (x, y) => x + 10 * y),
      { format: 'tif', tileSize: 5 },
    );
    const { grid, heights } = await readBack(files, 'map_x1_y1.tif');
    expect(grid).toMatchObject({ width: 4, height: 3, georeference: { origin: [40, 30] } });
    expect([heights[0], heights.at(-1)]).toEqual([44, 67]);
  });
});

test('with the range locked, untouched ground keeps its codes, and clipping gets a warning', async () => {
  const first = await exportHeights(rows([10, 33.3, 50, 90]), { format: 'r16' });
  const second = await exportHeights(rows([10, 33.3, 500, 90]), { format: 'r16', rangeM: first.plan.rangeM });
  expect(codesOf(second.files['map.r16'])).toEqual(codesOf(first.files['map.r16']).with(2, 65535));
  expect([first.plan.warnings, second.plan.warnings]).toEqual([[], [expect.stringMatching(/10 to 500 m.*cut flat/)]]);
});

describe('targets', () => {
  const ramp = mapOf(17, 9, 10, (x, y) => 100 + 8 * x - 3 * y);

  test.each([
    ['unreal', 1024, 1024, '1009 × 1009', 1],
    ['unreal', 2048, 1024, '2017 × 1009', 1],
    ['unreal', 8192, 8192, '8129 × 8129', 1],
    ['unity', 1197, 643, '2049 × 2049', 1],
    ['unity', 4096, 4096, '4097 × 4097', 1],
    ['unity', 8192, 4096, '8193 × 4097', 2],
    ['cities', 8192, 100, '4096 × 4096', 1],
    ['godot', 300, 200, '300 × 200', 1],
  ])('%s takes %d × %d as %s in %d files', (target, width, height, size, files) => {
    const plan = planOf(width, height, { target });
    expect([numbers(plan).Size, plan.layout.tiles.length]).toEqual([`${size} samples`, files]);
  });

  test('Unreal’s numbers give back the heights and the distances, and the rest repeats the edge', async () => {
    const { plan, files } = await exportHeights(ramp, { target: 'unreal' });
    const { data, width, height } = decode(files['map.png']);
    const [xy, z, actor] = ['Scale X and Y', 'Scale Z', 'Location Z'].map((name) => parseFloat(numbers(plan)[name]));
    const metresAt = (x, y) => (actor + ((data[y * width + x] - 32768) * z) / 128) / 100;
    expect([width, height]).toEqual([505, 505]);
    expect((504 * xy) / 100).toBeCloseTo(160, 4);
    for (const [x, y, metres] of [
      [0, 0, 100],
      [504, 0, 228],
      [252, 126, 152],
      [0, 252, 76],
      [0, 504, 76],
    ]) {
      expect(Math.abs(metresAt(x, y) - metres)).toBeLessThan(152 / 65535 / 2 + 1e-4);
    }
    expect(plan.warnings).toEqual([expect.stringMatching(/north-west 505 × 253/)]);
  });

  test('Unity’s first row is the south, and its numbers give back the heights', async () => {
    const { plan, files } = await exportHeights(ramp, { target: 'unity' });
    const [x, y, z] = ['Width', 'Height', 'Length'].map((side) => Number(numbers(plan)[`Terrain ${side}`]));
    const codes = codesOf(files['map.raw']);
    expect([x, z, codes.length, numbers(plan)['Position Y']]).toEqual([160, 80, 33 * 33, '76']);
    expect([codes[0], (codes.at(-1) / 65536) * y + 76]).toEqual([0, expect.closeTo(228, 4)]);
    expect((await readBack(files, 'map.raw')).heights[0]).toBeCloseTo(100, 2);
  });

  test('Godot gets square cells', () => {
    expect(planOf(101, 101, { target: 'godot' }, [10, 20]).layout.grid).toEqual({
      width: 101,
      height: 201,
      cellSizeM: [10, 10],
    });
  });

  test.each([
    [30, '30', '1'],
    [400, '100', '0.25'],
    [0.05, '0.25', '5'],
  ])('Godot’s cells of %d m have a spacing of %s, and heights scaled by %s', (cellM, spacing, scale) => {
    const told = numbers(planOf(65, 65, { target: 'godot' }, [cellM, cellM]));
    expect([told['Vertex Spacing'], told.Importer]).toEqual([spacing, `Import Scale ${scale}, Height Offset 0`]);
  });

  test.each([
    [-300, 900, 0, 0, 4096],
    [-300, 900, 120, 120, 4096],
    [100, 612, undefined, 0, 4096],
    [-50, 5000, 0, 0, 5512],
    [4000, 5000, undefined, 3999, 4096],
  ])('Cities has ground from %d to %d m and a sea at %s with %d m at its sea level', (min, max, sea, shore, scale) => {
    const grid = { width: 4096, height: 4096, cellSizeM: [3.5, 3.5] };
    const { rangeM, warnings } = planExport(grid, { min, max, mean: min, voids: 0 }, { target: 'cities' }, sea);
    expect([shore - rangeM[0], rangeM[1] - rangeM[0]]).toEqual([expect.closeTo(511.7, 6), expect.closeTo(scale, 6)]);
    expect(warnings).toEqual([]);
  });

  test('Unreal’s tiles share no edge', async () => {
    const slope = mapOf(1010, 505, 10, (x) => x);
    const { plan, files } = await exportHeights(slope, { target: 'unreal', tileSize: 505 });
    expect(numbers(plan).Size).toBe('1010 × 505 samples');
    const [west, east] = await Promise.all([0, 1].map((x) => readBack(files, `map_x${x}_y0.png`)));
    expect([west.heights[504], east.heights[0]]).toEqual([expect.closeTo(504, 1), expect.closeTo(505, 1)]);
  });

  test('Unity’s tiles are named X_Z, with Z running north', async () => {
    const { files } = await exportHeights(
      mapOf(65, 65, 10, (x, y) => x + 100 * (64 - y)),
      { target: 'unity', tileSize: 33 },
    );
    const lowest = async (name) => Math.round(Math.min(...(await readBack(files, `map_${name}.raw`)).heights));
    expect(await Promise.all(['0_0', '1_0', '0_1', '1_1'].map(lowest))).toEqual([0, 32, 3200, 3232]);
  });

  test.each([
    [{ target: 'unity', format: 'png' }, /Unity does not take.*\.r16/],
    [{ target: 'unreal', tileSize: 512 }, /505, 1009/],
    [{ target: 'cities', tileSize: 4096 }, /one heightmap/],
    [{ tileSize: 1 }, /2 or more/],
    [{ tileSize: 2 }, /larger tiles/],
    [{ rangeM: [5, 5] }, /lower one first/],
  ])('%j is refused', (choice, message) => {
    expect(() => planOf(100, 100, choice)).toThrow(InputError);
    expect(() => planOf(100, 100, choice)).toThrow(message);
  });
});

describe('a bundle', () => {
  const island = mapOf(24, 20, 50, (x, y) => 500 - 55 * Math.hypot(x - 12, y - 10) + 30 * Math.sin(x * y));
  const sourceOf = () => sourceOfHeightmap(new CpuBackend(), island, { parameters: { sea: true, seaLevelM: 0 } });
  const bundleOf = (choice, layers, source = sourceOf()) =>
    new LayerWriter(source).files({
      plan: planExport(island.grid, heightStatistics(island.heights), choice),
      layers,
      notes: true,
    });

  test('of every layer is a sound archive, with a file for each and what the masks mean', async () => {
    const files = unzipSync(await joinPieces(streamZip(bundleOf({}, EXPORT_LAYERS))));
    const stems = Object.keys(files).map((name) => (name === 'map.svg' ? 'svg' : name.split('.')[0]));
    expect(stems).toEqual([...EXPORT_LAYERS, 'notes']);
    expect(decode(files['map.png'])).toMatchObject({ width: 24, height: 20, channels: 4 });
    expect(JSON.parse(strFromU8(files['coast.geojson'])).features.length).toBeGreaterThan(0);
    expect(strFromU8(files['notes.txt'])).toMatch(/Row order: north first.*\nbiomes: Ids/s);
  });

  test('for Godot has a colour map with no sunlight', async () => {
    const ridge = mapOf(41, 40, 50, (x) => 900 - 30 * Math.abs(x - 20));
    const contrast = async (target) => {
      const plan = planExport(ridge.grid, heightStatistics(ridge.heights), { target });
      const files = await collect(
        new LayerWriter(sourceOfHeightmap(new CpuBackend(), ridge, { parameters: { riverAreaM2: 1e9 } })).files({
          plan,
          layers: ['map'],
        }),
      );
      const { data } = decode(files['map.png']);
      const side = (sign) =>
        data.reduce((sum, v, i) => sum + (i % 4 === 1 && sign * (((i >> 2) % 41) - 20) > 0 ? v : 0), 0);
      return Math.abs(side(-1) / side(1) - 1);
    };
    expect(await contrast(undefined)).toBeGreaterThan(0.1);
    expect(await contrast('godot')).toBeLessThan(0.03);
  });

  test('traces its rivers before it makes any file', async () => {
    const source = sourceOf();
    const traced = vi.spyOn(source, 'riverMap');
    const { name } = (await bundleOf({}, ['height', 'rivers'], source).next()).value;
    expect([name, traced.mock.calls.length]).toEqual(['height.png', 1]);
  });

  test('of every layer drains a terrain or a heightmap once', async () => {
    const terrain = await Terrain.create(new CpuBackend(), island, { parameters: { sea: true } });
    const route = vi.spyOn(Network, 'route');
    const names = [];
    for await (const { name } of exportTerrain(terrain, { layers: EXPORT_LAYERS })) names.push(name);
    expect([names.length, route.mock.calls.length]).toEqual([EXPORT_LAYERS.length + 1, 1]);
    const source = sourceOf();
    await collect(new LayerWriter(source).plainFiles(['basins', 'map', 'rivers']));
    await collect(bundleOf({}, EXPORT_LAYERS, source));
    expect(route).toHaveBeenCalledTimes(2);
    route.mockRestore();
  });

  test('shows a lake on its map, whatever the ground’s colours', async () => {
    const bowl = mapOf(41, 41, 50, (x, y) => Math.min(20 * Math.hypot(x - 20, y - 20), 200));
    const source = sourceOfHeightmap(new CpuBackend(), bowl, { parameters: { lakeEvaporationMmPerYear: 0 } });
    const plan = planExport(bowl.grid, heightStatistics(bowl.heights), {});
    const { data } = decode((await collect(new LayerWriter(source).files({ plan, layers: ['map'] })))['map.png']);
    const [red, , blue] = data.subarray(4 * (17 * 41 + 24));
    expect(blue).toBeGreaterThan(red + 50);
  });

  test('for Unreal has a file for each weight, which still sum to 255, and unblended ids', async () => {
    const files = await collect(bundleOf({ target: 'unreal' }, ['splat', 'biomes']));
    const weights = ['soil', 'rock', 'sand', 'snow'].map((name) => decode(files[`splat_${name}.png`]).data);
    const sums = Array.from(weights[0], (_, i) => weights[0][i] + weights[1][i] + weights[2][i] + weights[3][i]);
    expect([sums.length, new Set(sums)]).toEqual([505 * 505, new Set([255])]);
    const own = await collect(bundleOf({}, ['biomes']));
    expect(new Set(decode(files['biomes.png']).data)).toEqual(new Set(decode(own['biomes.png']).data));
  });
});

test.each([
  [{}, ['height', 'water'], undefined],
  [{ layers: 'water,slope' }, ['water'], ['slope']],
  [{ layers: 'water,slope', target: 'godot' }, [], ['slope', 'water']],
  [
    { target: 'godot' },
    ['height', 'water'],
    ['height', 'map', 'materials', 'water-surface', 'flow-map', 'splines', 'scatter'],
  ],
])('%j is shared between a command and its export', (options, own, exported) => {
  const { layers, exports } = shareLayers(options, ['height', 'water']);
  expect([layers, exports?.layers]).toEqual([own, exported]);
});
