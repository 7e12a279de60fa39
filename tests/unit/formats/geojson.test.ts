import { expect, test } from 'vitest';
import { vectorFrame, writeLakesGeoJson, writeRiversGeoJson } from '../../../src/io/formats/geojson.ts';
import { drained, signedArea } from '../../support/drainage.ts';
import { mapOf } from '../../support/maps.ts';

const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
const gridAt = (georeference, width = 100) => ({ width, height: 100, cellSizeM: [10, 10], georeference });
const projected = (code, origin, step = 10) => ({
  origin,
  step: [step, step],
  frame: 'projected',
  geoKeys: { GTModelTypeGeoKey: 1, ProjectedCSTypeGeoKey: code },
});
const reach = (id, points) => ({ id, points, end: 'edge', dischargeM3PerS: 4, widthM: 14, order: 2 });
const CORNER = [-0.5, -0.5];

test('with its corner at (0, 30) and 10 m cells, a river through row 0, column 0 has a vertex at (5, 25)', async () => {
  const { grid, heights } = mapOf(8, 8, 10, (x, y) => x + y);
  const map = { heights, grid: { ...grid, georeference: { origin: [0, 30], step: [10, 10], frame: 'local' } } };
  const { rivers } = await drained(map, { riverAreaM2: 250 });
  const { features } = parse(writeRiversGeoJson(await vectorFrame(map.grid), rivers));
  expect(features.map(({ geometry }) => geometry.coordinates.at(-1))).toContainEqual([5, 25, 0]);
});

test('a reach is a LineString in the frame of the GeoTIFFs', async () => {
  const points = [
    [0, 0, 7.5],
    [1, 1, 7],
  ];
  expect(parse(writeRiversGeoJson(await vectorFrame(gridAt()), [reach(1, points)]))).toEqual({
    type: 'FeatureCollection',
    features: [
      {
        type: 'Feature',
        properties: { id: 1, end: 'edge', endId: null, kind: 'drainage', discharge: 4, width: 14, order: 2 },
        geometry: {
          type: 'LineString',
          coordinates: [
            [5, 995, 7.5],
            [15, 985, 7],
          ],
        },
      },
    ],
  });
});

test('a reach is cut at each crossing of a wrapped seam', async () => {
  const zigzag = [99, 0, 99].map((x, y) => [x, y, 8 - 2 * y]);
  const straight = [5, 6].map((x) => [x, 0, 0]);
  const { features } = parse(writeRiversGeoJson(await vectorFrame(gridAt()), [reach(1, zigzag), reach(2, straight)]));
  expect(
    features.map(
      ({ properties: { id, end, endId }, geometry }) => `${id} ${end} ${endId}: ${geometry.coordinates.join(' ')}`,
    ),
  ).toEqual([
    '1 river 3: 995,995,8 1000,990,7',
    '3 river 4: 0,990,7 5,985,6 0,980,5',
    '4 edge null: 1000,980,5 995,975,4',
    '2 edge null: 55,995,0 65,995,0',
  ]);
});

test('shores run counter-clockwise and islands clockwise, and only a lake in pieces is a MultiPolygon', async () => {
  const rows = ['..........', '.###...#..', '.#.#....#.', '.###......'];
  const map = mapOf(10, 8, 10, (x, y) => (rows[y]?.[x] === '#' ? 1 : 3));
  const { lakes } = await drained(map, { lakeAreaM2: 0 });
  const { features } = parse(writeLakesGeoJson(await vectorFrame(map.grid), lakes));
  const [ring, pair] = features.sort((a, b) => b.properties.area - a.properties.area);
  expect([ring.geometry.type, ring.geometry.coordinates.map(signedArea)]).toEqual(['Polygon', [900, -100]]);
  expect([pair.geometry.type, pair.geometry.coordinates.flat().map(signedArea)]).toEqual(['MultiPolygon', [100, 100]]);
  const lake = lakes[ring.properties.id - 1];
  expect(ring.properties).toEqual({
    id: lake.id,
    level: 3,
    area: 800,
    volume: 1600,
    closed: false,
    outlet: [10 * lake.outlet[0] + 5, 75 - 10 * lake.outlet[1]],
    inflow: lake.inflowM3PerS,
    outflow: lake.outflowM3PerS,
    evaporation: lake.evaporationM3PerS,
  });
});

test('an empty list and a list of several megabytes are both whole files', async () => {
  const frame = await vectorFrame(gridAt());
  expect(parse(writeLakesGeoJson(frame, []))).toEqual({ type: 'FeatureCollection', features: [] });
  const points = [0, 1].map((x) => [x, 0, 0]);
  const many = Array.from({ length: 20_000 }, (_, i) => reach(i + 1, points));
  expect(parse(writeRiversGeoJson(frame, many)).features).toHaveLength(20_000);
});

test.each([
  ['degrees', { origin: [11, 58], step: [0.01, 0.01], frame: 'degrees' }, [11, 58]],
  ['degrees counted to 360', { origin: [250, 40], step: [0.01, 0.01], frame: 'degrees' }, [-110, 40]],
  ['a row on the pole', { origin: [-50, 90.5], step: [1, 1], frame: 'degrees' }, [-50, 90]],
  ['UTM on its central meridian', projected(32611, [500_000, 0]), [-117, 0]],
  [
    'Web Mercator',
    { origin: [6_378_137, 6_378_137 * Math.asinh(1)], step: [10, 10], frame: 'mercator' },
    [180 / Math.PI, 45],
  ],
])('%s gives longitude and latitude', async (_, georeference, corner) => {
  const frame = await vectorFrame(gridAt(georeference));
  expect([frame.place(CORNER), frame.warnings]).toEqual([corner.map((degrees) => expect.closeTo(degrees, 8)), []]);
});

test('longitudes do not jump at the antimeridian', async () => {
  const frame = await vectorFrame(gridAt(projected(32660, [780_000, 100_000], 1000)));
  const [west, east] = [0, 99].map((x) => frame.place([x, 50])[0]);
  expect([west < 180, east > 180, east - west < 1]).toEqual([true, true, true]);
});

test('a long shore on a projected map is drawn in short sides', async () => {
  const map = mapOf(66, 8, 10, (x, y) => (x > 0 && x < 65 && y === 3 ? 0 : 1));
  const { lakes } = await drained(map);
  const frame = await vectorFrame({ ...map.grid, georeference: projected(32611, [300_000, 5e6]) });
  const [ring] = parse(writeLakesGeoJson(frame, lakes)).features[0].geometry.coordinates;
  expect([lakes[0].outline[0][0].length, ring.length, signedArea(ring) > 0]).toEqual([5, 11, true]);
});

test.each([1234, 32767])('the unknown system %d keeps its coordinates, with a warning', async (code) => {
  const frame = await vectorFrame(gridAt(projected(code, [1000, 2000])));
  expect(frame.place(CORNER)).toEqual([1000, 2000]);
  expect(frame.warnings).toEqual([expect.stringMatching(/cannot be converted.*ogr2ogr/)]);
});

test('feet are converted once, whether or not the keys name them', async () => {
  const implied = projected(2229, [6_500_000, 1_912_900]);
  const named = { ...implied, geoKeys: { ...implied.geoKeys, ProjLinearUnitsGeoKey: 9003 } };
  for (const georeference of [implied, named]) {
    // From gdaltransform.
    const corner = [-118.204058302, 34.248558923].map((degrees) => expect.closeTo(degrees, 8));
    expect((await vectorFrame(gridAt(georeference))).place(CORNER)).toEqual(corner);
  }
});

test('a datum with no known shift gives its own degrees, with a warning', async () => {
  const frame = await vectorFrame(gridAt(projected(26711, [500_000, 0])));
  expect(frame.place(CORNER)).toEqual([-117, 0]);
  expect(frame.warnings).toEqual([expect.stringMatching(/no known shift.*gdalwarp/)]);
});
