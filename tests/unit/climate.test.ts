import { expect, test } from 'vitest';
import { channelsOf, classesOf, readBiomeTable, STANDARD_BIOMES } from '../../src/climate/biomes.ts';
import { rainfall } from '../../src/climate/rain.ts';
import { temperatureC } from '../../src/climate/temperature.ts';
import { drained } from '../support/drainage.ts';
import { mapOf, total } from '../support/maps.ts';

const range = mapOf(96, 96, 2000, (x) => 10 + 3000 * Math.exp(-(((x - 48) / 9) ** 2)));
const nameOf = (id) => classesOf(STANDARD_BIOMES)[id].name;

test.each([
  [45, 0, 'east'],
  [-45, 0, 'east'],
  [12, 0, 'west'],
  [45, 180, 'west'],
])(
  'at %i°, with the wind turned %i°, the lee of a range is the %s, and is drier',
  async (latitudeDeg, windTurnDeg, lee) => {
    const weather = { latitudeDeg, windTurnDeg, sea: false, seaLevelM: 0, edges: 'open' };
    const rain = await rainfall(range.grid, range.grid, range.heights, weather, range.grid);
    const [west, east] = [rain[48 * 96 + 38], rain[48 * 96 + 58]];
    expect(lee === 'east' ? west / east : east / west).toBeGreaterThan(3);
    expect(total(rain) / rain.length).toBeCloseTo(1, 1);
  },
);

test('that rain feeds the drainage of an imported map', async () => {
  const { discharge } = await drained(range, { climate: true, latitudeDeg: 45 });
  const leaving = (column) => total(discharge, (flow, i) => (i % 96 === column ? flow : 0));
  expect(leaving(0)).toBeGreaterThan(3 * leaving(95));
});

test('it is colder towards the poles and with height', () => {
  expect([temperatureC(0, 0, 0), temperatureC(-90, 0, 0), temperatureC(0, 1000, 2)]).toEqual([27, -19, 22.5]);
});

const valley = mapOf(81, 200, 100, (x, y) => 60 + 0.5 * Math.abs(x - 40) - 0.1 * y + (x < 5 ? 40 : 0));

test('a river greens a desert', async () => {
  const { biomes } = await drained(valley, { rainMmPerYear: 60, latitudeDeg: 25, riverAreaM2: 2e7 });
  const [far, bank, bed] = [8, 39, 40].map((x) => nameOf(biomes[180 * 81 + x]));
  expect([far, bed]).toEqual(['Desert', 'River']);
  expect(bank).toMatch(/Scrub|Savanna|forest/);
});

test.each([
  [{ rainMmPerYear: 20_000, latitudeDeg: 0 }, 'Wetland'],
  [{ rainMmPerYear: 0, latitudeDeg: 0, warmingC: 40 }, 'Desert'],
  [{ rainMmPerYear: 500, latitudeDeg: 90, warmingC: -40 }, 'Ice'],
])('with %j every cell has a class, and a slope is %s', async (parameters, name) => {
  const { biomes } = await drained(valley, parameters);
  expect([biomes.every((id) => id > 1 && nameOf(id)), nameOf(biomes[100 * 81 + 70])]).toEqual([true, name]);
});

const moss = { name: 'Moss', colour: '#00ff00', temperatureC: [0, 5], waterMmPerYear: [0, 100] };

test.each([
  ['{', /not JSON/],
  ['[]', /an object with a list called "biomes"/],
  [{ biomes: [] }, /1 to 200/],
  [{ biomes: [moss, 3] }, /Entry 2 .*must be an object/],
  [{ biomes: [moss, { ...moss, colour: 'green' }] }, /Entry 2 \("Moss"\).*colour "green".*#rrggbb/],
  [{ biomes: [{ ...moss, temperatureC: [9, 1] }] }, /Entry 1 .*temperatureC \[9,1\].*least below its most/],
  [{ biomes: [{ ...moss, waterMmPerYear: undefined }] }, /Entry 1 .*has no waterMmPerYear/],
])('the table %j is refused', (table, message) => {
  expect(() => readBiomeTable(typeof table === 'string' ? table : JSON.stringify(table))).toThrow(message);
});

test('no two standard biomes look alike', () => {
  const colours = STANDARD_BIOMES.biomes.map(({ colour }) => channelsOf(colour));
  const gaps = colours.flatMap((a, i) =>
    colours.slice(0, i).map((b) => Math.hypot(...a.map((level, k) => level - b[k]))),
  );
  expect(Math.min(...gaps)).toBeGreaterThan(22);
});
