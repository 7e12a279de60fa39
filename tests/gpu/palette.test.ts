import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Ground } from '../../src/cartography/ground.ts';
import { GroundCover, PLAIN_CLIMATE, SOIL_CODES, seaside } from '../../src/cartography/ground-cover.ts';
import { MaterialPaint } from '../../src/cartography/material-paint.ts';
import { RULE_CODES, rulesOf, TEXTURE_CODES } from '../../src/cartography/material-rules.ts';
import { MAX_CONDITIONS, MAX_MATERIALS, STANDARD_MATERIALS } from '../../src/cartography/materials.ts';
import { lookupOf } from '../../src/climate/biomes.ts';
import { habitatCode, habitatOf } from '../../src/climate/habitat.ts';
import { declareConstants } from '../../src/compute/gpu/composer.ts';
import { heightStatistics } from '../../src/core/heightmap.ts';
import { clamp } from '../../src/core/math.ts';
import { useChrome } from '../support/chrome.ts';
import { hills, mapOf, sourceOf } from '../support/products.ts';

const open = useChrome();
const [WIDTH, HEIGHT, CELL_M] = [45, 37, 10];
const shader = (name) => readFileSync(`shaders/${name}.wgsl`, 'utf8').replace(/^#include.*$/gm, '');

/** Runs in Chrome. */
async function runShader(code, cells, count, table) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ, UNIFORM } = GPUBufferUsage;
  const size = 4 * cells.length;
  const buffer = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  const copy = device.createBuffer({ size, usage: COPY_DST | MAP_READ });
  device.queue.writeBuffer(buffer, 0, Float32Array.from(cells));
  const rules = device.createBuffer({ size: table.length, usage: UNIFORM | COPY_DST });
  device.queue.writeBuffer(rules, 0, Uint8Array.from(table));
  const compute = { module: device.createShaderModule({ code }) };
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
  const entries = [{ binding: 0, resource: { buffer } }];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.setBindGroup(
    1,
    device.createBindGroup({
      layout: pipeline.getBindGroupLayout(1),
      entries: [{ binding: 12, resource: { buffer: rules } }],
    }),
  );
  pass.dispatchWorkgroups(count);
  pass.end();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  return [...new Float32Array(copy.getMappedRange())];
}

test('the host’s ground colours are those of the view’s palette', async () => {
  const map = mapOf(WIDTH, HEIGHT, (x, y) => hills(x, y) * (y / HEIGHT) ** 2 + 0.05 * x);
  const { grid, heights } = map;
  const soil = (x, y) => (17 * ((x + 3 * y) % 15)) / 85;
  const habitats = (x, y) => habitatCode(x / 2 - 9, 100 + 45 * ((x + y) % 30));
  // With one biome, the palette's lookup is one colour.
  const biomes = { biomes: [{ name: 'All', colour: '#508040', temperatureC: [-99, 99], waterMmPerYear: [0, 1e9] }] };
  const moss = {
    name: 'Moss',
    texture: 'grass',
    colour: '#20c060',
    where: [
      { biomes: ['all'], curvature: [5, 40] },
      { biomes: ['Lake'], heightM: [10, 30] },
    ],
  };
  const materials = { materials: [...STANDARD_MATERIALS.materials, moss] };
  const strokes = ['Sand', 'Moss'].map((material, i) => ({
    material,
    radiusM: 60,
    strength: 30,
    path: [
      [50, 100 + 40 * i],
      [400, 150],
    ],
  }));
  const paint = new MaterialPaint(grid, materials);
  paint.show(strokes);
  const page = await open('tests/support/lab.html');

  for (const natural of [false, true]) {
    const source = sourceOf(map, { parameters: { sea: true, soilDepthM: 1, climate: natural }, soil, habitats });
    Object.assign(source.settings, { biomes, cartography: { materials, strokes } });
    const ground = new Ground(grid, heights, false, 0);
    const cells = [...heights].flatMap((heightM, i) => {
      const [x, y] = [i % WIDTH, Math.floor(i / WIDTH)];
      // Beyond the map, the slope runs on.
      const rise = (toX, toY) =>
        toX < 0 || toY < 0 || toX === WIDTH || toY === HEIGHT
          ? -rise(2 * x - toX, 2 * y - toY)
          : (heights[toY * WIDTH + toX] - heightM) / CELL_M;
      const [east, west, north, south] = [rise(x + 1, y), rise(x - 1, y), rise(x, y - 1), rise(x, y + 1)];
      const { temperatureC, waterMm } = habitatOf(habitats(x, y));
      const low = heightM <= 0.06 * heightStatistics(heights).max;
      const nearSea = heightM <= 0 ? 1 : low ? seaside(ground, x, y) : 0;
      const shape = [Math.hypot(east - west, north - south) / 2, east + west + north + south];
      return [
        heightM,
        ...shape,
        soil(x, y),
        clamp(north - south, -1, 1),
        nearSea,
        temperatureC,
        waterMm,
        ...paint.texels.subarray(4 * i, 4 * i + 4),
      ];
    });
    const code = `
      struct Frame { cellScale: vec2f, size: vec2i, landM: vec2f, natural: f32, wraps: f32, materials: i32 }
      ${declareConstants({ ...PLAIN_CLIMATE, ...TEXTURE_CODES, LAST: RULE_CODES.LAST, BIOME_RULE: RULE_CODES.BIOME, MAX_CONDITIONS, MAX_MATERIALS })}
      const frame = Frame(vec2f(1, -1), vec2i(${WIDTH}, ${HEIGHT}), vec2f(0, ${heightStatistics(heights).max}), ${+natural}, 0, ${materials.materials.length});
      @group(0) @binding(0) var<storage, read_write> cells: array<array<f32, 12>>;
      ${shader('render/frame').match(/^fn rgb.*?^}/ms)[0]}
      ${['core/hash', 'core/noise', 'render/palette'].map(shader).join('')}
      fn climateAt(at: vec2i) -> vec2f { let c = cells[at.y * ${WIDTH} + at.x]; return vec2f(c[6], c[7]); }
      fn natureOf(climate: vec2f) -> vec4f { return vec4f(${lookupOf(biomes).subarray(0, 4)}) / 255.0; }
      @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
        let c = cells[id.x];
        let at = vec2f(vec2u(id.x % ${WIDTH}, id.x / ${WIDTH}));
        let colour = 255.0 * sqrt(saturate(coverOf(Ground(at, c[0], select(f32(id.x % 11 == 0), 2.0, c[0] <= 0), c[1], c[2], c[3], c[4], c[5],
          f32(id.x % 7) * 2.0, f32(id.x % 4), vec4u(vec4f(c[8], c[9], c[10], c[11])))).colour));
        cells[id.x] = array(colour.r, colour.g, colour.b, 0, 0, 0, 0, 0, 0, 0, 0, 0);
      }`;
    const drawn = await page.evaluate(runShader, code, cells, heights.length, [...rulesOf(materials, biomes).bytes]);
    const [cover, colour] = [new GroundCover(ground, source.settings), new Float32Array(3)];
    const errors = [...heights].flatMap((_, i) => {
      const [x, y] = [i % WIDTH, Math.floor(i / WIDTH)];
      cover.look(x, y, {
        soil: Math.round(SOIL_CODES * soil(x, y)),
        climate: habitats(x, y),
        lake: i % 11 === 0,
        ice: 42.5 * (i % 7),
        debris: 25.5 * (i % 4),
      });
      cover.paint(colour);
      return [...colour].map((square, channel) => Math.abs(Math.min(Math.sqrt(square), 255) - drawn[12 * i + channel]));
    });
    expect(errors.reduce((most, own) => Math.max(most, own))).toBeLessThan(1);
  }
});
