/** A world that no GPU holds. THALWEG_SIZE chooses another size. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useFolder } from '../support/app.ts';
import { cliJson, readMap } from '../support/cli.ts';
import { largest } from '../support/maps.ts';

const path = useFolder();
const [SIZE, TILE] = [Number(process.env.THALWEG_SIZE ?? 16_384), 4096];
/** A strip across a seam has this many cells on either side. */
const HALF = 4;

test('at every seam, heights are those of a region across it, and rivers keep their water', async () => {
  await cliJson(
    'generate',
    '--preset',
    'continent',
    '--seed',
    8,
    '--size',
    1024,
    '--layers',
    'project',
    '--out',
    path(),
  );
  const build = (folder, ...options) => cliJson('build', path('project.thalweg'), '--out', path(folder), ...options);
  const { seconds, peakHostBytes, peakGpuBytes, adapter } = await build('tiles', '--size', SIZE, '--tile-size', TILE);
  console.log({ adapter, seconds, peakHostBytes, peakGpuBytes });
  const json = (name) => JSON.parse(readFileSync(path('tiles', name), 'utf8'));
  const { tiles, box, cellSize } = json('manifest.json');
  const lines = tiles.filter(({ column, row }) => column === row && row > 0);
  const strips = [];
  for (const {
    x,
    box: [west, , , north],
  } of lines) {
    const [eastM, southM] = cellSize.map((sideM) => HALF * sideM);
    for (let along = 0; along < SIZE; along += 8192) {
      const [fromM, toM] = [along, along + 8192].map((cells) => cells * cellSize[0]);
      strips.push(
        [x - HALF, along, 2 * HALF, 8192, [west - eastM, box[3] - toM, west + eastM, box[3] - fromM]],
        [along, x - HALF, 8192, 2 * HALF, [box[0] + fromM, north - southM, box[0] + toM, north + southM]],
      );
    }
  }
  for (const [x, y, width, height, region] of strips) {
    await build('strip', `--region=${region}`, '--size', `${width}x${height}`, '--layers', 'height');
    const { heights: across } = await readMap(path('strip', 'height.tif'));
    const joined = new Float32Array(across.length).fill(NaN);
    for (const tile of tiles) {
      if (tile.x >= x + width || tile.x + TILE <= x || tile.y >= y + height || tile.y + TILE <= y) continue;
      const { heights } = await readMap(path('tiles', tile.file));
      joined.forEach((_, i) => {
        const [column, row] = [x + (i % width) - tile.x, y + Math.floor(i / width) - tile.y];
        if (Math.min(column, row) >= 0 && Math.max(column, row) < TILE) joined[i] = heights[row * TILE + column];
      });
    }
    expect([region, joined.some(Number.isNaN), largest(joined, (z, i) => Math.abs(z - across[i]))]).toEqual([
      region,
      false,
      0,
    ]);
  }

  const rivers = tiles.flatMap(({ column, row }) => json(`rivers_x${column}_y${row}.geojson`).features);
  const onSeams = (end, flow) =>
    rivers
      .map(({ geometry, properties }) => [...geometry.coordinates.at(end), properties[flow]])
      .filter(([x, y]) => lines.some(({ box: [west, , , north] }) => x === west || y === north))
      .sort();
  console.log(`${onSeams(0, 'inflow').length} rivers cross a seam.`);
  expect(onSeams(-1, 'discharge')).toEqual(onSeams(0, 'inflow'));
  expect(onSeams(0, 'inflow').length).toBeGreaterThan(5);
});
