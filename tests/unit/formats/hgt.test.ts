import { expect, test } from 'vitest';
import { readHeightmap } from '../../../src/io/formats/read.ts';
import { expectRefusal } from './helpers.ts';

const TILE = Buffer.alloc(2 * 1201 * 1201);
for (const [i, height] of [3123, -6, -32768].entries()) TILE.writeInt16BE(height, 2 * i);

test.each([
  ['N57E011.hgt', 11, 58],
  ['N00E000/s38w013.SRTMGL3.hgt', -13, -37],
])('%s is placed by its name', async (name, west, north) => {
  const { grid, heights, warnings } = await readHeightmap(TILE, { name });
  expect([...heights.subarray(0, 4)]).toEqual([3123, -6, NaN, 0]);
  expect(grid.georeference?.origin[0]).toBeCloseTo(west - 1.5 / 3600, 10);
  expect(grid.georeference?.origin[1]).toBeCloseTo(north + 1.5 / 3600, 10);
  expect(warnings).toEqual([]);
});

test('a tile with no name has no place, and nominal cells', async () => {
  const map = await readHeightmap(TILE);
  expect(map.grid).toEqual({ width: 1201, height: 1201, cellSizeM: [90, 90] });
  expect(map.assumed.cellSize).toBe(true);
  expect(map.warnings.join()).toMatch(/N57E011/);
});

test('a short tile is refused', () =>
  expectRefusal(TILE.subarray(2), /2884800 bytes.*2884802/, { name: 'N57E011.hgt' }));

test('a raw file of the same length is not taken for a tile', async () => {
  expect((await readHeightmap(TILE, { name: 'a.r16' })).format).toBe('RAW, 16-bit');
});
