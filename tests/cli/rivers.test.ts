import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { useFolder } from '../support/app.ts';
import { cli, cliJson, readMap } from '../support/cli.ts';
import { mapOf } from '../support/maps.ts';

const path = useFolder();
const map = mapOf(96, 96, 50, (x, y) => 2 * Math.min(80.2 - y, Math.hypot(x - 66, y - 80) - 11));
const features = (name) => JSON.parse(readFileSync(path('out', name), 'utf8')).features;
const common = () => ['rivers', path('coast.tif'), '--out', path('out'), '--backend', 'cpu', '--sea-level', 0];

test('rivers shapes an imported map, and writes its rivers, bays and sites', async () => {
  writeFileSync(path('coast.tif'), await writeGeoTiff(map.grid, map.heights));
  const report = await cliJson(
    ...common(),
    '--set',
    'riverAreaM2=1e9',
    '--set',
    'sites=2',
    '--river',
    '20,20 25 , 50;20,86',
  );
  expect(report.built).toEqual({ bayRivers: 1, deltas: 0, estuaries: 0 });
  const rivers = features('rivers.geojson');
  expect(rivers.map(({ properties: { kind, end } }) => `${kind} ${end}`).sort()).toEqual(['bay sea', 'drawn sea']);
  expect(rivers[0].properties).toMatchObject({ order: 1, navigable: false, width: expect.any(Number) });
  expect(features('bays.geojson').map(({ properties }) => Math.round(properties.axis / 10))).toEqual([18]);
  expect(features('sites.geojson').map(({ properties }) => properties)).toMatchObject([
    { rank: 1, score: expect.any(Number), reasons: expect.arrayContaining(['fresh water']) },
    { rank: 2, kind: expect.any(String) },
  ]);
  expect((await readMap(path('out', 'height.tif'))).heights[96 * 50 + 25]).toBeLessThan(map.heights[96 * 50 + 25] - 2);
});

test.each([
  ['20;20', /COLUMN,ROW/],
  ['10,90 40,90', /all in water/],
])('the river "%s" is refused, and the earlier files stay', async (places, reason) => {
  const before = readFileSync(path('out', 'height.tif'));
  const { code, stderr } = await cli(...common(), '--river', places);
  expect([code, stderr]).toEqual([2, expect.stringMatching(reason)]);
  expect(readFileSync(path('out', 'height.tif')).equals(before)).toBe(true);
});
