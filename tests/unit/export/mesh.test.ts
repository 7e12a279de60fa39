import { WebIO } from '@gltf-transform/core';
import { decode } from 'fast-png';
import { validateBytes } from 'gltf-validator';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { hash } from '../../../src/core/hash.ts';
import { writeMesh } from '../../../src/io/export/mesh.ts';
import { hills, mapOf, sourceOf } from '../../support/products.ts';

const rough = mapOf(83, 47, hills, [10, 25]);

/** Validates a file, and measures its triangles against the map's cells without the simplifier's help. */
async function inspect(bytes, { grid, heights }) {
  const { issues } = await validateBytes(bytes);
  expect(issues.messages.filter(({ severity }) => severity < 2)).toEqual([]);
  const root = (await new WebIO().readBinary(bytes)).getRoot();
  const [primitive] = root.listMeshes()[0].listPrimitives();
  const [indices, positions] = [primitive.getIndices().getArray(), primitive.getAttribute('POSITION')];
  const { width, height, cellSizeM } = grid;
  const covered = new Uint8Array(heights.length);
  let [errorM, area] = [0, 0];
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => {
      const [x, up, z] = positions.getElement(indices[first + corner], []);
      return [x / cellSizeM[0] + (width - 1) / 2, z / cellSizeM[1] + (height - 1) / 2, up];
    });
    const turn = (p, q, r) => (q[1] - p[1]) * (r[0] - p[0]) - (q[0] - p[0]) * (r[1] - p[1]);
    const whole = turn(a, b, c);
    if (!(whole > 0)) throw new Error('A triangle faces down.');
    area += whole / 2;
    for (let y = Math.min(a[1], b[1], c[1]); y <= Math.max(a[1], b[1], c[1]); y++) {
      for (let x = Math.min(a[0], b[0], c[0]); x <= Math.max(a[0], b[0], c[0]); x++) {
        const [u, v, w] = [turn([x, y], b, c), turn(a, [x, y], c), turn(a, b, [x, y])];
        if (u < 0 || v < 0 || w < 0) continue;
        covered[y * width + x] = 1;
        errorM = Math.max(errorM, Math.abs((u * a[2] + v * b[2] + w * c[2]) / whole - heights[y * width + x]));
      }
    }
  }
  const png = root.listTextures()[0]?.getImage();
  return { errorM, area, covered, primitive, triangles: indices.length / 3, texture: png && decode(png) };
}

test.each([0.001, 1, 10])('no cell is further than %s m from the mesh, which covers the map', async (maxErrorM) => {
  const mesh = await writeMesh(sourceOf(rough), { maxErrorM, textureSide: 16 });
  const { errorM, area, covered, triangles } = await inspect(mesh.bytes, rough);
  expect(errorM).toBeLessThanOrEqual(maxErrorM);
  expect(mesh.errorM).toBeCloseTo(errorM, 6);
  expect([area, covered.includes(0), triangles, mesh.warnings]).toEqual([82 * 46, false, mesh.triangles, []]);
  if (maxErrorM === 10) expect(triangles).toBeLessThan(0.25 * (2 * area));
});

test('the limit on triangles wins, and the error that is left is told', async () => {
  const source = sourceOf(rough);
  const mesh = await writeMesh(source, { maxErrorM: 0.1, maxTriangles: 301, textureSide: 0 });
  const { errorM, triangles, texture } = await inspect(mesh.bytes, rough);
  expect([300, 301]).toContain(triangles);
  expect(mesh.errorM).toBeCloseTo(errorM, 6);
  expect(mesh.warnings).toEqual([expect.stringContaining(`an error of ${Number(errorM.toPrecision(3))} m`)]);
  expect([texture, source.fetched]).toEqual([undefined, ['heights']]);
});

test('voids stay open, and all the ground around them is covered', async () => {
  const empty = (x, y) => x + y < 9 || Math.hypot(x - 40, y - 20) < 8 || (x === 60 && y > 10) || (x === 20 && y === 30);
  const map = mapOf(83, 47, (x, y) => (empty(x, y) ? NaN : hills(x, y)));
  const { errorM, covered } = await inspect((await writeMesh(sourceOf(map), { maxErrorM: 20 })).bytes, map);
  expect(errorM).toBeLessThanOrEqual(20);
  expect([...covered]).toEqual([...map.heights].map((heightM) => Number(!Number.isNaN(heightM))));
});

test('a plane is two triangles with its true normal, and north is −z and the top of the texture', async () => {
  const map = mapOf(16, 12, (_, y) => 7.5 * (y - 3));
  const { bytes } = await writeMesh(sourceOf(map, { parameters: { sea: true } }), { name: '"Ünï" <b>' });
  const { primitive, triangles, texture } = await inspect(bytes, map);
  const [position, normal, uv] = ['POSITION', 'NORMAL', 'TEXCOORD_0'].map((name) => primitive.getAttribute(name));
  expect([triangles, position.getMin([]), position.getMax([])]).toEqual([2, [-75, -22.5, -55], [75, 60, 55]]);
  for (let vertex = 0; vertex < 4; vertex++) {
    const [x, , z] = position.getElement(vertex, []);
    expect(normal.getElement(vertex, [])).toEqual([0, 0.8, -0.6].map((part) => expect.closeTo(part, 6)));
    expect(uv.getElement(vertex, [])).toEqual([x / 160 + 0.5, z / 120 + 0.5].map((part) => expect.closeTo(part, 6)));
  }
  // The sea's bed is sand.
  const redOverGreen = (row) => texture.data[3 * 16 * row] - texture.data[3 * 16 * row + 1];
  expect([redOverGreen(0) > 15, redOverGreen(11) < 10]).toEqual([true, true]);
});

test('no light is baked into the texture', async () => {
  const brightness = async (way) => {
    const map = mapOf(48, 48, (x, y) => way * 4 * (x + y));
    const { texture } = await inspect((await writeMesh(sourceOf(map), { textureSide: 24 })).bytes, map);
    expect(texture.width).toBe(24);
    return texture.data.reduce((sum, value) => sum + value, 0);
  };
  expect((await brightness(1)) / (await brightness(-1))).toBeCloseTo(1, 1);
});

test.each([
  [rough, { maxErrorM: 0 }, /0.001 m or more/],
  [rough, { maxErrorM: NaN }, /0.001 m or more/],
  [rough, { maxTriangles: 1e9 }, /from 2 to 2000000/],
  [rough, { textureSide: 0.5 }, /from 0 to 4096/],
  [mapOf(9, 1, hills), {}, /at least 2/],
  [mapOf(9, 9, () => NaN), {}, /no three neighbouring cells/],
  [mapOf(40, 40, (x, y) => (hash(x, y, 1) % 9 ? 1 : NaN)), { maxTriangles: 100 }, /rims of this map’s voids/],
])('a mesh that cannot be made is refused with the cause (%#)', async (map, options, cause) => {
  const error = await writeMesh(sourceOf(map), options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(cause);
});

test('its texture lets go of each layer before it fetches the next', async () => {
  const source = sourceOf(rough, { soil: () => 1, water: () => 0 });
  const held = [];
  source.release = () => held.push(source.fetched.splice(0).length);
  await writeMesh(source, { textureSide: 16 });
  expect([held, source.fetched]).toEqual([[1, 1, 1], ['heights']]);
});
