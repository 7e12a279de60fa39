import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Ground } from '../../src/cartography/ground.ts';
import { GroundCover, SOIL_CODES, seaside } from '../../src/cartography/ground-cover.ts';
import { lookupOf } from '../../src/climate/biomes.ts';
import { habitatCode, habitatOf } from '../../src/climate/habitat.ts';
import { heightStatistics } from '../../src/core/heightmap.ts';
import { clamp } from '../../src/core/math.ts';
import { useChrome } from '../support/chrome.ts';
import { hills, mapOf, sourceOf } from '../support/products.ts';

const open = useChrome();
const [WIDTH, HEIGHT, CELL_M] = [45, 37, 10];
const shader = (name) => readFileSync(`shaders/${name}.wgsl`, 'utf8').replace(/^#include.*$/gm, '');

/** Runs in Chrome. */
async function runShader(code, cells, count) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const size = 4 * cells.length;
  const buffer = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  const copy = device.createBuffer({ size, usage: COPY_DST | MAP_READ });
  device.queue.writeBuffer(buffer, 0, Float32Array.from(cells));
  const compute = { module: device.createShaderModule({ code }) };
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
  const entries = [{ binding: 0, resource: { buffer } }];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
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
  const page = await open('tests/support/lab.html');

  for (const natural of [false, true]) {
    const source = sourceOf(map, { parameters: { sea: true, soilDepthM: 1, climate: natural }, soil, habitats });
    source.settings.biomes = biomes;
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
      const nearSea = heightM <= 0 ? 1 : low ? seaside(grid, heights, 0, x, y) : 0;
      const shape = [Math.hypot(east - west, north - south) / 2, east + west + north + south];
      return [heightM, ...shape, soil(x, y), clamp(north - south, -1, 1), nearSea, temperatureC, waterMm];
    });
    const code = `
      struct Frame { cellScale: vec2f, size: vec2i, landM: vec2f, natural: f32, wraps: f32 }
      const frame = Frame(vec2f(1, -1), vec2i(${WIDTH}, ${HEIGHT}), vec2f(0, ${heightStatistics(heights).max}), ${+natural}, 0);
      @group(0) @binding(0) var<storage, read_write> cells: array<array<f32, 8>>;
      ${shader('render/frame').match(/^fn rgb.*?^}/ms)[0]}
      ${['core/hash', 'core/noise', 'render/palette'].map(shader).join('')}
      fn climateAt(at: vec2i) -> vec2f { let c = cells[at.y * ${WIDTH} + at.x]; return vec2f(c[6], c[7]); }
      fn natureOf(climate: vec2f) -> vec4f { return vec4f(${lookupOf(biomes).subarray(0, 4)}) / 255.0; }
      @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
        let c = cells[id.x];
        let at = vec2f(vec2u(id.x % ${WIDTH}, id.x / ${WIDTH}));
        let colour = 255.0 * sqrt(saturate(groundColour(Ground(at, c[0], c[0], c[1], c[2], c[3], c[4], c[5], f32(id.x % 7) / 6.0, f32(id.x % 4) / 3.0))));
        cells[id.x] = array(colour.r, colour.g, colour.b, 0, 0, 0, 0, 0);
      }`;
    const drawn = await page.evaluate(runShader, code, cells, heights.length);
    const [cover, colour] = [
      new GroundCover(new Ground(grid, heights, false, 0), source.settings),
      new Float32Array(3),
    ];
    const errors = [...heights].flatMap((_, i) => {
      const [x, y] = [i % WIDTH, Math.floor(i / WIDTH)];
      cover.look(x, y, Math.round(SOIL_CODES * soil(x, y)), habitats(x, y) & 255, habitats(x, y) >> 8);
      cover.paint(colour, (i % 7) / 6, (i % 4) / 3);
      return [...colour].map((square, channel) => Math.abs(Math.min(Math.sqrt(square), 255) - drawn[8 * i + channel]));
    });
    expect(Math.max(...errors)).toBeLessThan(1);
  }
});
