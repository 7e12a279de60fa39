import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { composeShader } from '../../src/compute/gpu/composer.ts';
import { UniformLayout } from '../../src/compute/gpu/uniforms.ts';
import { defaults, parseAssignments, withChanges } from '../../src/domain/parameters.ts';
import { TERRAIN_PARAMETERS } from '../../src/engine/parameters.ts';
import { MIN_RANGE, MORPH_START, PATCH_QUADS, selectPatches } from '../../src/render/patches.ts';
import { REGISTRY } from '../../src/verify/registry.ts';

test('every pass that is declared is in the registry', async () => {
  const files = readdirSync('src', { recursive: true }).filter((file) => /^(?!(cli|app)\b).*(?<!\.d)\.ts$/.test(file));
  const modules = await Promise.all(files.map((file) => import(/* @vite-ignore */ resolve('src', file))));
  const passes = modules.flatMap((module) => Object.values(module).flat()).filter((value) => value?.twin);
  expect(new Set(REGISTRY.map(({ pass }) => pass.name))).toEqual(new Set(passes.map((pass) => pass.name)));
});

test('the composer includes once, picks branches and ignores comments', () => {
  const sources = { a: '#include b\n#include b\n// #if X\n#if X\nx\n#elif Y\ny\n#else\nz\n#endif', b: 'b' };
  const words = (defines) => composeShader('a', defines, sources).trim().split(/\s+/);
  expect([words(['X']), words(['Y']), words([])]).toEqual([
    ['b', 'x'],
    ['b', 'y'],
    ['b', 'z'],
  ]);
  expect(() => composeShader('c', [], sources)).toThrow(/no shader c\.wgsl/);
});

test('uniforms are packed at WGSL’s offsets', () => {
  const layout = new UniformLayout({ a: 'i32', b: 'vec2f', c: 'u32', d: 'vec4i' });
  const buffer = new ArrayBuffer(layout.bytes);
  layout.pack({ a: -1, b: [0, 1], c: 7, d: [1, 2, 3, -4] }, new DataView(buffer));
  expect([...new Int32Array(buffer)]).toEqual([-1, 0, 0, 0x3f800000, 7, 0, 0, 0, 1, 2, 3, -4]);
});

describe('parameters', () => {
  test('defaults scale with the cell, and are in range at any size', () => {
    expect([7.5, 30].map((cell) => defaults(TERRAIN_PARAMETERS, { cellSizeM: cell }))).toMatchObject([
      { rainMmPerHour: 100, soilDepthM: 0.5 },
      { rainMmPerHour: 200, soilDepthM: 2 },
    ]);
    for (const cell of [0.01, 1e6]) {
      const values = defaults(TERRAIN_PARAMETERS, { cellSizeM: cell });
      expect(withChanges(TERRAIN_PARAMETERS, values, values)).toEqual(values);
    }
  });

  test('assignments are read by type', () => {
    expect(parseAssignments(TERRAIN_PARAMETERS, ['sea=on', 'edges = closed', 'seaLevelM=-1e2'])).toEqual({
      sea: true,
      edges: 'closed',
      seaLevelM: -100,
    });
  });

  test.each([
    'slumping=',
    'slumping=0x10',
    'slumping=1,5',
    'slumping=NaN',
    'sea=maybe',
    'edges=round',
    'slumping',
    'constructor=1',
  ])('%s is refused', (text) =>
    expect(() => parseAssignments(TERRAIN_PARAMETERS, [text])).toThrow(expect.objectContaining({ name: 'InputError' })),
  );
});

describe('level of detail', () => {
  const everything = new Float32Array([1e-9, 0, 0, 0, 0, 1e-9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
  const patchesOf = (side, viewpoint) => {
    const size = { width: side, height: side };
    const flat = selectPatches({
      size,
      cellScale: [1, -1],
      viewpoint,
      range: MIN_RANGE,
      zRange: [0, 1],
      viewProjection: everything,
    });
    return Array.from({ length: flat.length / 3 }, (_, i) => [...flat.subarray(3 * i, 3 * i + 3)]);
  };

  test('patches tile the map, and meet only where the finer has slid fully and the coarser not at all', () => {
    const place = fc.integer({ min: 0, max: 1024 });
    const property = fc.property(place, place, fc.integer({ min: 0, max: 300 }), (eyeX, eyeY, lift) => {
      const patches = patchesOf(1024, [eyeX, -eyeY, lift]);
      expect(patches.reduce((area, [, , spacing]) => area + (spacing * PATCH_QUADS) ** 2, 0)).toBe(1024 ** 2);
      for (const [x, y, fine] of patches) {
        for (const [cornerX, cornerY] of [0, 1, 2, 3].map((k) => [
          x + (k & 1) * fine * PATCH_QUADS,
          y + (k >> 1) * fine * PATCH_QUADS,
        ])) {
          const away = Math.hypot(cornerX - eyeX, cornerY - eyeY, lift) / MIN_RANGE;
          const touches = ([left, top, spacing]) =>
            spacing > fine &&
            cornerX >= left &&
            cornerY >= top &&
            Math.max(cornerX - left, cornerY - top) <= spacing * PATCH_QUADS;
          for (const [, , coarse] of patches.filter(touches)) {
            expect([coarse, away >= fine, away <= MORPH_START * coarse]).toEqual([2 * fine, true, true]);
          }
        }
      }
    });
    fc.assert(property, { seed: 1, numRuns: 10 });
  });

  test('the whole of a map costs the same at any size', () => {
    expect(patchesOf(8192, [4096, -4096, 4096]).length).toBe(patchesOf(1024, [512, -512, 512]).length);
  });
});
