import { expect, test } from 'vitest';
import { InputError, readHeightmap, resample, writeHeightmap } from '../../src/api/index.ts';

const grid = { width: 11, height: 8, cellSizeM: [30, 30] };
const map = { grid, heights: Float32Array.from({ length: 88 }, (_, cell) => (cell === 5 ? NaN : 3.25 * cell - 20)) };

test.each(['png', 'r16', 'r32', 'exr', 'tif', 'asc', 'json'])('heights written as %s read back', async (format) => {
  const { bytes, sidecar, rangeM, warnings } = await writeHeightmap(map, { format });
  const read = await readHeightmap(bytes, { name: `map.${format}`, sidecar });
  expect([read.grid, warnings, Boolean(sidecar)]).toMatchObject([grid, [], format.startsWith('r')]);
  const codeM = ['png', 'r16'].includes(format) ? (rangeM[1] - rangeM[0]) / 65535 : 0;
  const near = (height, cell) => (cell === 5 ? Number.isNaN(height) : Math.abs(height - map.heights[cell]) <= codeM);
  expect([...read.heights].map(near)).toEqual(Array(88).fill(true));
});

test('a locked range is kept, with a warning of what it cuts', async () => {
  expect(await writeHeightmap(map, { format: 'png', rangeM: [0, 100] })).toMatchObject({
    rangeM: [0, 100],
    warnings: [expect.stringMatching(/cut flat/)],
  });
});

test.each([
  [() => writeHeightmap(map, { format: 'jpg' }), /no height format "jpg".*png, r16/],
  [() => writeHeightmap(map), /Set format/],
  [() => writeHeightmap(map, { format: 'png', rangeM: [9, 1] }), /range 9:1/],
  [() => writeHeightmap({ grid, heights: new Float32Array(3) }, { format: 'tif' }), /needs 88 values/],
  [async () => resample(map, { width: 0, height: 8 }), /0×8/],
])('a wrong call is refused: %#', async (call, message) => {
  await expect(call()).rejects.toThrow(InputError);
  await expect(call()).rejects.toThrow(message);
});
