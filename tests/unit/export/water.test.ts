/** Water, splines and scatter points for an engine. */
import { WebIO } from '@gltf-transform/core';
import { decode } from 'fast-png';
import { validateBytes } from 'gltf-validator';
import { beforeAll, expect, test } from 'vitest';
import { exportTerrain, readHeightmap, Terrain } from '../../../src/api/index.ts';
import { CpuBackend } from '../../../src/compute/cpu/backend.ts';
import { interpolate } from '../../../src/core/raster.ts';
import { STEP_X, STEP_Y } from '../../../src/drainage/routes.ts';
import { filesOf } from '../../support/export.ts';
import { mapOf } from '../../support/products.ts';

/** A wooded valley that runs south along column 20, through a lake and into the sea. */
const [WIDTH, HEIGHT, CELL_M] = [49, 65, 20];
const map = mapOf(
  WIDTH,
  HEIGHT,
  (x, y) => 8 * Math.abs(x - 20) + 2 * (58 - y) - 40 * Math.exp(-((x - 20) ** 2 + (y - 30) ** 2) / 20),
  [CELL_M, CELL_M],
);
const text = (bytes) => new TextDecoder().decode(bytes);
let terrain;
let lake;
let layers;

beforeAll(async () => {
  terrain = await Terrain.create(new CpuBackend(), map, { parameters: { sea: true, riverAreaM2: 60_000 } });
  const drainage = await terrain.drain();
  [[lake], layers] = [(await drainage.features()).lakes, await drainage.read('direction', 'biomes')];
});

test('the water’s surface is level on the sea and a lake, above a river’s bed, never uphill, and NaN where it is dry', async () => {
  const files = await filesOf(exportTerrain(terrain, { layers: ['water-surface', 'flow-map'] }));
  const { heights: levels } = await readHeightmap(files['water-surface.tif']);
  const { biomes, direction } = layers;
  const of = (id) => [...levels.keys()].filter((cell) => biomes[cell] === id);
  expect([1, 2].map((id) => new Set(of(id).map((cell) => levels[cell])))).toEqual([
    new Set([0]),
    new Set([lake.levelM]),
  ]);
  expect(of(3).length).toBeGreaterThan(20);
  for (const cell of [...of(2), ...of(3)]) {
    const k = Math.log2(direction[cell]);
    expect(levels[cell] >= map.heights[cell] && !(levels[cell + STEP_X[k] + WIDTH * STEP_Y[k]] > levels[cell])).toBe(
      true,
    );
  }
  expect(levels[15 * WIDTH + 20] - map.heights[15 * WIDTH + 20]).toBeGreaterThan(0.01);
  expect(levels.filter((level, cell) => biomes[cell] > 3 && !Number.isNaN(level))).toHaveLength(0);

  const { data } = decode(files['flow-map.png']);
  const [east, north, speed] = data.subarray(3 * (15 * WIDTH + 20));
  expect([north < 126, Math.abs(east - 128) < 128 - north, speed > 0]).toEqual([true, true, true]);
  expect([...data.subarray(3 * (30 * WIDTH + 20)).subarray(0, 3)]).toEqual([128, 128, 0]);
});

test('the glb has its water in a node of that name, facing up and at its levels', async () => {
  const { 'mesh.glb': bytes } = await filesOf(exportTerrain(terrain, { layers: ['mesh'] }));
  expect((await validateBytes(bytes)).issues).toMatchObject({ numErrors: 0, numWarnings: 0 });
  const water = (await new WebIO().readBinary(bytes))
    .getRoot()
    .listNodes()
    .find((node) => node.getName() === 'Water');
  const [sea, lakes, rivers] = water.listChildren().map((node) => {
    const [primitive] = node.getMesh().listPrimitives();
    const corners = Array.from(primitive.getIndices().getArray(), (index) =>
      primitive.getAttribute('POSITION').getElement(index, []),
    );
    const ups = corners.flatMap(([x, , z], i) =>
      i % 3
        ? []
        : (corners[i + 1][2] - z) * (corners[i + 2][0] - x) - (corners[i + 1][0] - x) * (corners[i + 2][2] - z),
    );
    expect(ups.filter((up) => up > 0).length / ups.length).toBeGreaterThan(0.95);
    return corners;
  });
  expect([sea, lakes].map((corners) => new Set(corners.map(([, y]) => y)))).toEqual([
    new Set([0]),
    new Set([lake.levelM]),
  ]);
  expect(Math.max(...rivers.map(([x]) => Math.abs(x - (20 - 24) * CELL_M)))).toBeLessThan(CELL_M);
});

const [SPAN_X, SPAN_Y] = [48 * CELL_M, 64 * CELL_M];
test.each([
  ['unreal', ([x, y, z]) => [x / 100, y / 100, z / 100]],
  ['unity', ([x, y, z]) => [x, SPAN_Y - z, y]],
  ['godot', ([x, y, z]) => [x, z, y]],
  ['blender', ([x, y, z]) => [x + SPAN_X / 2, SPAN_Y / 2 - y, z]],
  ['gis', ([x, y, z]) => [x - CELL_M / 2, SPAN_Y + CELL_M / 2 - y, z]],
])('for %s, splines run down the valley and trees stand on dry ground', async (target, eastSouthUp) => {
  const files = await filesOf(exportTerrain(terrain, { target, layers: ['splines', 'scatter'] }));
  const groundAt = (east, south) =>
    interpolate({ ...map.grid, wrap: false }, map.heights, east / CELL_M, south / CELL_M);
  const { rivers } = JSON.parse(text(files['splines.json']));
  expect(rivers.length).toBeGreaterThan(1);
  for (const { points, widths } of rivers) {
    const line = points.map(eastSouthUp);
    expect([
      widths.length,
      line.every(([east, , up], i) => Math.abs(east - 400) < CELL_M && !(up > line[i - 1]?.[2])),
    ]).toEqual([line.length, true]);
    expect(line.at(-1)[1]).toBeGreaterThan(line[0][1]);
  }
  const rows = text(files['scatter.csv'])
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));
  const points = rows.map((row) => eastSouthUp(row.slice(0, 3).map(Number)));
  expect(rows.filter((row) => row[3] === 'tree' && row[4] === 'Forest').length).toBeGreaterThan(2000);
  expect(Math.max(...points.map(([east, south, up]) => Math.abs(up - groundAt(east, south))))).toBeLessThan(0.5);
  expect(
    points.filter(([east, south]) => layers.biomes[Math.round(south / CELL_M) * WIDTH + Math.round(east / CELL_M)] < 3)
      .length,
  ).toBeLessThan(3);
});
