import { readdirSync, readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { resample } from '../../../src/domain/resample.ts';
import { readHeightmap } from '../../../src/io/formats/read.ts';
import { exr } from './exr-fixture.ts';
import { expectRefusal, heightsOf } from './helpers.ts';
import { png } from './png-fixture.ts';
import { placed, tiff } from './tiff-fixture.ts';

const text = (value) => Buffer.from(typeof value === 'string' ? value : JSON.stringify(value));
const rgb = (...pixels) => png({ width: pixels.length, height: 1, depth: 8, colourType: 2, samples: pixels.flat() });
const raw = (Type, values, order = 'little') => {
  const bytes = Buffer.from(Type.from(values).buffer);
  return order === 'little' ? bytes : bytes[`swap${8 * Type.BYTES_PER_ELEMENT}`]();
};
const hills = (width, height) =>
  Array.from({ length: width * height }, (_, i) =>
    Math.round(120 + 60 * Math.sin((i % width) / 3) + Math.floor(i / width)),
  );
/** Written by OpenEXR 3.4, with a data window that starts at (−3, 5). */
const FIXTURES = new URL('exr/', import.meta.url);
const fixture = (name) => readFileSync(new URL(name, FIXTURES));
const SIX = [1, 2, 3, 4, 5, 6];
const size = { width: 3, height: 2 };

test.each([
  ['r8', raw(Uint8Array, SIX), { size }],
  ['r16', raw(Uint16Array, SIX), { size }],
  ['r32', raw(Float32Array, SIX, 'big'), { size }],
  ['south-first RAW', raw(Uint16Array, [4, 5, 6, 1, 2, 3]), { sidecar: text({ ...size, rowOrder: 'south-first' }) }],
  ['EXR', exr({ ...size, values: SIX })],
  ['JSON', text({ ...size, heights: SIX })],
  ['JSON rows', text('[[1,2,3],[4,5,6]]')],
  ['Terrarium', png({ ...size, depth: 8, colourType: 2, samples: SIX.flatMap((z) => [128, z, 0]) })],
])('rows 1 2 3 and 4 5 6 have the same shape in %s', async (_, bytes, options) => {
  const { grid, heights } = await readHeightmap(bytes, options);
  expect([grid.width, grid.height, ...heights]).toEqual([3, 2, ...SIX]);
});

describe('colour PNG', () => {
  test.each([
    ['Terrarium', [137, 219, 68], 2523.265625],
    ['Terrain-RGB', [1, 134, 160], 0],
  ])('%s is detected, and that is said', async (name, pixel, heightM) => {
    const { heights, warnings } = await readHeightmap(rgb(pixel));
    expect([heights[0], warnings[0]]).toEqual([heightM, expect.stringContaining(name)]);
  });

  test('a picture in the same browns is refused, unless an encoding is given', async () => {
    const picture = rgb([120, 90, 0], [140, 110, 0]);
    await expectRefusal(picture, /colour picture/);
    expect(await heightsOf(picture, { encoding: 'terrarium' })).toEqual([-1958, 3182]);
    await expectRefusal(png({ ...size, samples: SIX }), /not 8-bit colour/, { encoding: 'terrarium' });
  });
});

describe('RAW', () => {
  test('a headerless file of 12 bytes asks for the size, and a wrong one is refused', async () => {
    await expectRefusal(raw(Uint16Array, SIX), /12 bytes.*Give its width and height/);
    await expectRefusal(raw(Uint16Array, SIX), /12 bytes.*2×2 cells take 8/, {
      name: 'a.r16',
      size: { width: 2, height: 2 },
    });
  });

  test.each([
    [Uint16Array, 'little'],
    [Uint16Array, 'big'],
    [Float32Array, 'little'],
    [Float32Array, 'big'],
  ])('the size, depth and order of a square are found, and said: %o, %s', async (Type, order) => {
    const { heights, warnings } = await readHeightmap(raw(Type, hills(16, 16), order), { name: 'a.raw' });
    expect([...heights]).toEqual(hills(16, 16));
    expect(warnings.join()).toMatch(new RegExp(`16×16.*${order}-endian`));
  });

  test('a given order is obeyed, and an oblong is suggested', async () => {
    expect(await heightsOf(raw(Uint16Array, SIX), { size, byteOrder: 'big' })).toEqual(SIX.map((z) => 256 * z));
    await expectRefusal(raw(Uint16Array, hills(24, 10)), /smoothest as 24×10/, { name: 'a.r16' });
  });

  test('codes 0, 1, 256, 257 and 65535 are exact', async () => {
    const codes = [0, 1, 256, 257, 65535];
    expect(await heightsOf(raw(Uint16Array, codes), { size: { width: 5, height: 1 }, rangeM: [0, 65535] })).toEqual(
      codes,
    );
  });

  test('a full sidecar leaves nothing to assume, and a wrong one is named', async () => {
    const sidecar = { ...size, bbp: 16, rangeM: [10, 65545], cellSizeM: [2, 3], byteOrder: 'big', voidCode: 1 };
    const map = await readHeightmap(raw(Uint16Array, SIX, 'big'), { sidecar: text(sidecar) });
    expect([[...map.heights], map.grid.cellSizeM, map.warnings]).toEqual([[NaN, 12, 13, 14, 15, 16], [2, 3], []]);
    await expectRefusal(raw(Uint16Array, SIX), /sidecar's rangeM/, {
      sidecar: text({ ...size, rangeM: [0, 5, 9, 5] }),
    });
  });
});

test('an 8-bit file gets a warning, and smoothing gives back its slope without moving a cell half a code', async () => {
  const slope = Array.from({ length: 128 * 8 }, (_, i) => 20 + (i % 128) / 9);
  const bytes = png({ width: 128, height: 8, depth: 8, samples: slope.map(Math.round) });
  expect((await readHeightmap(bytes)).warnings.join()).toMatch(/8-bit.*terraces/);
  const { heights, warnings } = await readHeightmap(bytes, { smoothTerraces: true });
  expect(warnings.join()).not.toMatch(/terraces/);
  expect(Math.max(...heights.map((z, i) => Math.abs(z - Math.round(slope[i]))))).toBeLessThanOrEqual(0.5);
  expect(Math.max(...heights.slice(16, 112).map((z, x) => Math.abs(z - slope[x + 16])))).toBeLessThan(0.05);
});

describe('EXR', () => {
  test.each(['Y', 'R'])('0, 0.5 and 1 in %s with a range of 100:300 are 100, 200 and 300', async (channel) => {
    const bytes = exr({ width: 3, height: 1, values: [0, 0.5, 1], channel });
    expect(await heightsOf(bytes, { rangeM: [100, 300] })).toEqual([100, 200, 300]);
    expect((await readHeightmap(bytes)).assumed.range).toBe(true);
  });

  test.each(readdirSync(FIXTURES).filter((name) => !name.startsWith('dwa')))('%s', async (name) => {
    const at = (x, y) => 4 * Math.floor(x / 4) - y / 2 + 8;
    expect(await heightsOf(fixture(name))).toEqual(
      Array.from({ length: 37 * 35 }, (_, i) => at(i % 37, Math.floor(i / 37))),
    );
    const crop = { x: 19, y: 33, width: 2, height: 2 };
    expect(await heightsOf(fixture(name), { crop })).toEqual([at(19, 33), at(20, 33), at(19, 34), at(20, 34)]);
  });

  test('a lossy compression is refused by name', () => expectRefusal(fixture('dwaa-half-y.exr'), /DWAA.*ZIP/));
});

describe('JSON', () => {
  const clean = JSON.stringify({ width: 2, height: 1, cellSize: [4, 5], heights: [1.5, null] }, null, '\t');
  test.each([
    ['clean', text(clean)],
    ['CRLF and a byte-order mark', text(`\ufeff\r\n${clean.replaceAll('\n', '\r\n\r\n')}`)],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['capitals and NaN', text(clean.toUpperCase().replace('NULL', 'NaN'))],
  ])('%s', async (_, bytes) => {
    const { grid, heights, warnings } = await readHeightmap(bytes);
    expect([grid.cellSizeM, [...heights], warnings]).toEqual([[4, 5], [1.5, NaN], []]);
  });

  test.each([
    [clean.replace('1.5', '1,5'), /needs 2 heights.*holds 3.*decimal comma/],
    ['[[1,2],[3]]', /Row 2 is not an array of 2/],
    ['[[1,"2"]]', /"2" in row 1, column 2/],
    ['{"width":3,"height":2,"bbp":16}', /sidecar/],
    ['{"heights":[1,2', /not valid JSON/],
  ])('%j is refused', (json, message) => expectRefusal(text(json), message));
});

describe('a DEM wider than 8192', () => {
  const values = Array.from({ length: 8400 * 4 }, (_, i) => (i === 9000 ? -32768 : Math.floor((i % 8400) / 2)));
  const wide = tiff({ width: 8400, height: 4, values, type: 'Int16', tags: placed(1000, 2000, 30) });

  test('gets an offer', async () => {
    await expect(readHeightmap(wide)).rejects.toMatchObject({ option: 'fit', size: { width: 8400, height: 4 } });
    await expectRefusal(wide, /does not lie within.*8400×4/, { crop: { x: 8399, y: 0, width: 2, height: 2 } });
  });

  test('is cropped in its place', async () => {
    const { grid, heights } = await readHeightmap(wide, { crop: { x: 8300, y: 1, width: 3, height: 1 } });
    expect([grid.georeference.origin, ...heights]).toEqual([[1000 + 8300 * 30, 1970], 4150, 4150, 4151]);
  });

  test('is resampled without its void marker', async () => {
    const { grid, heights, warnings } = await readHeightmap(wide, { resample: 4200 });
    expect(grid).toMatchObject({ width: 4200, height: 2, cellSizeM: [60, 60], georeference: { origin: [1000, 2000] } });
    expect(heights.every((z, i) => z === i % 4200)).toBe(true);
    expect(warnings.join()).toMatch(/1 cell holds -32768/);
  });
});

test('resampling while reading is the same as afterwards', async () => {
  const bytes = tiff({ width: 20, height: 12, values: hills(20, 12), tags: placed(0, 0, 30) });
  const to = { width: 33, height: 5 };
  expect(await readHeightmap(bytes, { resample: to })).toMatchObject(resample(await readHeightmap(bytes), to));
});

test('a stream that inflates past its stated size is refused', async () => {
  const bomb = Buffer.alloc(100_000);
  await expectRefusal(png({ ...size, samples: SIX, editRows: () => bomb }), /inflates past/);
  await expectRefusal(exr({ width: 64, height: 1, zipped: deflateSync(bomb) }), /inflates past/);
});

describe.each([
  ...['rle-half-y', 'zip-float-y-tiled', 'piz-float-rgb', 'pxr24-float-rgb'].map((name) => [
    name,
    fixture(`${name}.exr`),
  ]),
  ['JSON', text({ ...size, cellSize: [4, 5], heights: [SIX.slice(0, 3), [4.5, null, -6]] })],
  ['RAW', raw(Float32Array, hills(8, 8))],
  ['sidecar', text({ ...size, bbp: 16, rangeM: [1, 9], cellSizeM: [2, 3], byteOrder: 'big', voidCode: 1 })],
])('a damaged %s', (name, file) => {
  test('gives InputError or a valid map', async () => {
    const place = fc.noBias(fc.oneof(fc.nat(file.length - 1), fc.nat(Math.min(file.length - 1, 450))));
    const edits = fc.array(fc.tuple(place, fc.noBias(fc.nat(255))), { maxLength: 3 });
    const survives = fc.asyncProperty(edits, fc.option(place, { freq: 2 }), async (changes, cut) => {
      const bytes = Uint8Array.from(file.subarray(0, cut ?? undefined));
      for (const [at, byte] of changes) bytes[at] = byte;
      const reading =
        name === 'sidecar' ? readHeightmap(raw(Uint16Array, SIX), { sidecar: bytes }) : readHeightmap(bytes);
      const result = await reading.catch((error) => error);
      if (result instanceof Error) {
        expect(result).toBeInstanceOf(InputError);
        return;
      }
      expect(result.heights.length).toBe(result.grid.width * result.grid.height);
      expect(result.heights.some((z) => Math.abs(z) === Infinity)).toBe(false);
    });
    await fc.assert(survives, { seed: 1, numRuns: Number(process.env.THALWEG_FUZZ_RUNS ?? 100) });
  });
});
