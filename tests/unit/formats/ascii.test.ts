import { describe, expect, test } from 'vitest';
import { writeGeoTiff } from '../../../src/io/formats/geotiff-write.ts';
import { readHeightmap } from '../../../src/io/formats/read.ts';
import { expectRefusal, heightsOf } from './helpers.ts';

const HEADER = 'ncols 3\nnrows 2\nxllcorner 340620\nyllcorner 100.5\ncellsize 30\nNODATA_value -9999\n';
const ROWS = '1.5 -2 1234.125\n4 -9999 6\n';
const TEXT = HEADER + ROWS;
const cornered = (x: number, y: number, step: number) =>
  Buffer.from(`ncols 3\nnrows 2\nxllcorner ${x}\nyllcorner ${y}\ncellsize ${step}\n${ROWS}`);

test.each<[string, string | Buffer]>([
  ['plain', TEXT],
  ['CRLF', TEXT.replaceAll('\n', '\r\n')],
  ['CR', TEXT.replaceAll('\n', '\r')],
  ['a byte-order mark', `\ufeff${TEXT}`],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['tabs', TEXT.replaceAll(' ', '\t')],
  ['capitals', TEXT.toUpperCase()],
  ['blank lines', `\n${TEXT.replaceAll('\n', ' \n\n')}`],
  ['no last newline', TEXT.trimEnd()],
  ['wrapped rows', `${HEADER}1.5 -2\n1234.125 4\n-9999 6`],
  ['keys in another order', `${HEADER.split('\n').reverse().join('\n')}\n${ROWS}`],
  ['centres', TEXT.replace('xllcorner 340620', 'xllcenter 340635').replace('yllcorner 100.5', 'yllcenter 115.5')],
  ['dx and dy', TEXT.replace('cellsize 30', 'dx 30\ndy 30')],
  ['exponents, signs and NaN', `${HEADER}+15e-1 −2 1.234125E+03\n4.00000000000000000 nan 6.`],
  ['decimal commas', TEXT.replaceAll('.', ',')],
  ['decimal commas in the values only', HEADER + ROWS.replaceAll('.', ',')],
  ['decimal commas in the header only', HEADER.replaceAll('.', ',') + ROWS],
  ['semicolons and decimal commas', TEXT.replaceAll('.', ',').replaceAll(' ', ';')],
  ['commas between values', HEADER + ROWS.replaceAll(' ', ',')],
  ['commas between all words', TEXT.replaceAll(' ', ',')],
])('%s', async (_, text) => {
  const map = await readHeightmap(Buffer.from(text));
  expect([...map.heights]).toEqual([1.5, -2, 1234.125, 4, NaN, 6]);
  expect(map).toMatchObject({ format: 'ESRI ASCII', warnings: [], assumed: { cellSize: false, range: false } });
  expect(map.grid).toEqual({
    width: 3,
    height: 2,
    cellSizeM: [30, 30],
    georeference: { origin: [340620, 160.5], step: [30, 30], frame: 'local', nodata: -9999 },
  });
});

test('a first value of NaN does not pass for a key', async () => {
  expect(await heightsOf(Buffer.from(`${HEADER}NaN 2 3\n4 5 6`))).toEqual([NaN, 2, 3, 4, 5, 6]);
});

test('the corner is the same when written back', async () => {
  const { grid, heights } = await readHeightmap(Buffer.from(TEXT));
  expect((await readHeightmap(await writeGeoTiff(grid, heights))).grid).toMatchObject(grid);
});

describe('with no coordinate system', () => {
  test('degrees are recognised, with a warning', async () => {
    const map = await readHeightmap(cornered(10, 60, 3 / 3600));
    expect(map.grid.cellSizeM[0]).toBeCloseTo(46.5, 1);
    expect(map.assumed.cellSize).toBe(true);
    expect(map.warnings.join()).toMatch(/look like degrees/);
  });

  test.each([
    [0, 0, 1],
    [0, 0, 0.1],
    [10, 20, 0.5],
    [500, 500, 0.05],
  ])('(%d, %d) with cells of %d is in metres', async (x, y, step) => {
    expect((await readHeightmap(cornered(x, y, step))).grid.cellSizeM).toEqual([step, step]);
  });

  test('a given cell size overrules the guess, and reaches exports', async () => {
    const { grid, heights } = await readHeightmap(cornered(10, 20, 0.1), { cellSizeM: 0.2 });
    const back = await readHeightmap(await writeGeoTiff(grid, heights));
    expect(back.grid).toMatchObject({ cellSizeM: [0.2, 0.2], georeference: { frame: 'local' } });
  });
});

test.each<[string, RegExp]>([
  [`${HEADER}1,234 2 3\n4 5 6`, /“1,234” on line 7 is ambiguous/],
  [`${HEADER}1.234 2 3\n4 5,5 6`, /“5,5” on line 8 is ambiguous/],
  [TEXT.replace('ncols 3', 'ncols 3,000'), /“3,000” on line 1 is ambiguous/],
  [`${HEADER}1,234.5 2 3\n4 5 6`, /“1,234.5” on line 7 is not a number/],
  [`${HEADER}1 2 3\n4 0x5 6`, /“0x5” on line 8 is not a number/],
  [`${HEADER}1 2 3\n4 5`, /6 values, but the file holds 5/],
  [`${TEXT}7`, /6 values, but the file holds 7/],
  [TEXT.replace('nrows 2\n', ''), /no nrows/],
  [TEXT.replace('cellsize 30\n', ''), /no cellsize/],
  [TEXT.replace('cellsize 30', 'cellsize'), /cellsize on line 5 has no value/],
  [TEXT.replace('cellsize 30', 'cellsize -30'), /above zero/],
  [TEXT.replace('ncols 3', 'ncols 9000'), /9000×2.*1 to 8192/],
  [`ncols 4\n${TEXT}`, /ncols a second time/],
  [`My map\n${TEXT}`, /“My” on line 1 is not a key/],
])('refusal %#', (text, message) => expectRefusal(Buffer.from(text), message));
