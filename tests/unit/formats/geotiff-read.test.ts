import { describe, expect, test } from 'vitest';
import { readHeightmap } from '../../../src/io/formats/read.ts';
import { expectRefusal, heightsOf, scattered } from './helpers.ts';
import { geoKeys, placed, type Tags, type TiffSpec, tiff, UTM_KEYS } from './tiff-fixture.ts';

const SIX = { width: 3, height: 2, values: [1, 2, 3, 4, 5, 6] };
const six = (tags: Tags) => tiff({ ...SIX, tags });
const gridOf = async (tags: Tags) => (await readHeightmap(six(tags))).grid;
const matrix = (dx: number, skew: number, x: number, dy: number, y: number): Tags => ({
  34264: ['Float64', [dx, skew, 0, x, skew, dy, 0, y, 0, 0, 0, 0, 0, 0, 0, 1]],
  ...geoKeys(UTM_KEYS),
});
const item = (role: string, value: string) =>
  `<Item name="${role.toUpperCase()}" sample="0" role="${role}">${value}</Item>`;

describe.each([false, true])('pixels, big-endian %s', (bigEndian) => {
  test.each<Partial<TiffSpec>>([
    { rowsPerStrip: 4 },
    { tile: 16, bigTiff: true },
    { compression: 'lzw', predictor: 2, rowsPerStrip: 5 },
    { compression: 'deflate', predictor: 2, tile: 16, type: 'Int32' },
    { compression: 'lzw', type: 'Float64' },
    { compression: 'deflate', predictor: 3, tile: 16, type: 'Float32' },
    { compression: 'lzw', predictor: 3, type: 'Float64', bigTiff: true },
  ])('%j', async (spec) => {
    const values = scattered(67 * 43, 9000).map((value) => value - 2000);
    expect(await heightsOf(tiff({ width: 67, height: 43, values, bigEndian, ...spec }))).toEqual(values);
  });

  test('predictor 2 stored as 123, +3000 is 123, 3123', async () => {
    const editBlock = () => Buffer.from(bigEndian ? [0, 123, 0x0b, 0xb8] : [123, 0, 0xb8, 0x0b]);
    const file = tiff({ width: 2, height: 1, values: [], bigEndian, compression: 'deflate', predictor: 2, editBlock });
    expect(await heightsOf(file)).toEqual([123, 3123]);
  });
});

test('LZW of a flat, whose codes refer to themselves', async () => {
  const values = Array(3000).fill(7);
  expect(await heightsOf(tiff({ width: 60, height: 50, values, type: 'Uint8', compression: 'lzw' }))).toEqual(values);
});

test('bytes that are a window on a larger buffer are read, and left unchanged', async () => {
  const file = tiff({ ...SIX, bigEndian: true });
  const window = Buffer.concat([Buffer.alloc(3), file, Buffer.alloc(5)]).subarray(3, -5);
  expect(await heightsOf(window)).toEqual(SIX.values);
  expect(window).toEqual(file);
});

describe('bands', () => {
  const pair = (bands: number, values: number[], tags?: Tags) => tiff({ width: 2, height: 1, bands, values, tags });

  test('the first of several is read, with a warning', async () => {
    const map = await readHeightmap(pair(2, [1, 9, 2, 9]));
    expect([...map.heights]).toEqual([1, 2]);
    expect(map.warnings.join()).toMatch(/2 bands/);
  });

  test('transparent cells are voids', async () => {
    expect(await heightsOf(pair(2, [1, 0, 2, 255], { 338: ['Uint16', [2]] }))).toEqual([NaN, 2]);
  });

  test('RGB is read only if it is grey', async () => {
    expect(await heightsOf(pair(3, [1, 1, 1, 2, 2, 2], { 262: ['Uint16', [2]] }))).toEqual([1, 2]);
    await expectRefusal(pair(3, [1, 1, 1, 2, 2, 3], { 262: ['Uint16', [2]] }), /colour picture/);
  });
});

describe('place', () => {
  test('a projected map keeps its corner and keys', async () => {
    expect(await gridOf(placed(340620, 500, 30))).toEqual({
      width: 3,
      height: 2,
      cellSizeM: [30, 30],
      georeference: {
        origin: [340620, 500],
        step: [30, 30],
        frame: 'projected',
        geoKeys: { GTModelTypeGeoKey: 1, ProjectedCSTypeGeoKey: 32611 },
      },
    });
  });

  test('a point sample lies half a cell inside the corner', async () => {
    expect((await gridOf(placed(15, 45, 30, { ...UTM_KEYS, 1025: 2 }))).georeference?.origin).toEqual([0, 60]);
  });

  test.each([
    ['north-up', matrix(10, 0, 0, -10, 20), [1, 2, 3, 4, 5, 6]],
    ['south-up', matrix(10, 0, 0, 10, 0), [4, 5, 6, 1, 2, 3]],
    ['east-first', matrix(-10, 0, 30, -10, 20), [3, 2, 1, 6, 5, 4]],
    ['both', matrix(-10, 0, 30, 10, 0), [6, 5, 4, 3, 2, 1]],
  ])('%s', async (_, tags, heights) => {
    const map = await readHeightmap(six(tags));
    expect([...map.heights]).toEqual(heights);
    expect(map.grid.georeference).toMatchObject({ origin: [0, 20], step: [10, 10] });
  });

  test('3″ cells at 60°N are 46.5 m wide, so 10 m a column is 12°', async () => {
    const { cellSizeM } = await gridOf(placed(10, 60, 3 / 3600, { 1024: 2, 2048: 4326 }));
    expect(cellSizeM[0]).toBeCloseTo(46.5, 1);
    expect(cellSizeM[1]).toBeCloseTo(92.8, 1);
    expect((Math.atan(10 / cellSizeM[0]) * 180) / Math.PI).toBeCloseTo(12, 0);
  });

  test('Web Mercator cells shrink by cos(latitude)', async () => {
    const grid = await gridOf(placed(0, 8399737.89 + 100, 100, { 1024: 1, 3072: 3857 }));
    expect(grid.georeference?.frame).toBe('mercator');
    for (const side of grid.cellSizeM) expect(side).toBeCloseTo(50, 4);
  });

  test.each([{ 3076: 9002 }, { 3076: 9003 }, { 3072: 2229 }, { 3072: 6424 }])('feet by %j', async (keys) => {
    const map = await readHeightmap(six(placed(0, 0, 10, { 1024: 1, ...keys })));
    expect(map.grid.cellSizeM[0]).toBeCloseTo(3.048, 4);
    expect(map.warnings.join()).toMatch(/no unit for its heights/);
  });

  test('the metric twin of a system in feet stays in metres', async () => {
    expect((await gridOf(placed(0, 0, 10, { 1024: 1, 3072: 6423 }))).cellSizeM).toEqual([10, 10]);
  });

  test('a given cell size leaves a real georeference alone', async () => {
    const { grid } = await readHeightmap(six(placed(100, 500, 30)), { cellSizeM: 5 });
    expect(grid).toMatchObject({ cellSizeM: [5, 5], georeference: { origin: [100, 500], step: [30, 30] } });
  });
});

describe('heights', () => {
  test.each<Tags>([
    placed(0, 0, 10, { ...UTM_KEYS, 4099: 9002 }),
    placed(0, 0, 10, { ...UTM_KEYS, 4096: 6360 }),
    { ...placed(0, 0, 10), 42112: item('unittype', 'ft') },
  ])('in feet become metres, and the vertical system is dropped (%#)', async (tags) => {
    const map = await readHeightmap(six(tags));
    expect(map.heights[4]).toBeCloseTo(1.524, 5);
    expect(Object.keys(map.grid.georeference?.geoKeys ?? {}).join()).not.toMatch(/Vertical/);
  });

  test('take the stated scale and offset, after nodata is compared', async () => {
    const tags = { 42112: item('scale', '0.5') + item('offset', '100'), 42113: '2' };
    expect(await heightsOf(six(tags))).toEqual([100.5, NaN, 101.5, 102, 102.5, 103]);
  });

  test('of a plain unsigned TIFF are codes, as in a PNG', async () => {
    const file = tiff({ width: 2, height: 1, values: [0, 65535], type: 'Uint16' });
    expect(await readHeightmap(file)).toMatchObject({ format: 'TIFF', assumed: { cellSize: true, range: true } });
    expect(await heightsOf(file, { rangeM: [100, 300] })).toEqual([100, 300]);
  });

  test('span a given range from the lowest signed code', async () => {
    expect(await heightsOf(tiff({ width: 2, height: 1, values: [-32768, 32767] }), { rangeM: [0, 10] })).toEqual([
      0, 10,
    ]);
  });

  test('in floats ignore a range, and say so', async () => {
    const map = await readHeightmap(tiff({ ...SIX, type: 'Float32' }), { rangeM: [0, 1] });
    expect([...map.heights]).toEqual(SIX.values);
    expect(map.warnings.join()).toMatch(/range was ignored/);
  });

  test('of blocks that a sparse file leaves out are voids', async () => {
    const editBlock = (block: Buffer, index: number) => (index === 0 ? Buffer.alloc(0) : block);
    expect(await heightsOf(tiff({ ...SIX, rowsPerStrip: 1, editBlock }))).toEqual([NaN, NaN, NaN, 4, 5, 6]);
  });
});

describe('refusals', () => {
  test.each<[Tags, RegExp]>([
    [{ 33922: ['Float64', Array(18).fill(1)] }, /control points/],
    [{ 256: ['Uint32', [8193]] }, /8193×2.*1 to 8192/],
    [{ 259: ['Uint16', [50001]] }, /WebP.*gdal_translate/],
    [{ 259: ['Uint16', [50000]] }, /does not hold all its pixels/],
    [{ 259: ['Uint16', [34887]] }, /does not hold all its pixels/],
    [{ 258: ['Uint16', [12]] }, /int12/],
    [{ 273: ['Uint32', [5000]] }, /cut short.*byte 5012/],
    [{ 279: ['Uint32', [0]] }, /does not hold all its pixels/],
    [{ 42113: 'none' }, /nodata value/],
    [placed(0, 0, 0), /above zero/],
    [placed(0, 4e6, 30, { 1024: 2 }), /latitude/],
    [placed(0, 0, 1, { 1024: 2, 2054: 9105 }), /not in degrees/],
    [placed(0, 0, 1, { 1024: 1, 3076: 9999 }), /unit that is not read/],
  ])('%j', (tags, message) => expectRefusal(six(tags), message));

  test.each(['none', 'lzw', 'deflate'] as const)('a short block, compression %s', (compression) =>
    expectRefusal(tiff({ ...SIX, compression, editBlock: (block) => block.subarray(0, -2) }), /does not hold all/),
  );
});
