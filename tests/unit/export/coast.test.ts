import { expect, test } from 'vitest';
import { traceLevel } from '../../../src/cartography/contours.ts';
import { placeOf } from '../../../src/core/coordinates.ts';
import { hash } from '../../../src/core/hash.ts';
import { traceCoast } from '../../../src/io/export/coast.ts';
import { writeMapSvg } from '../../../src/io/export/svg.ts';
import { fillsOf } from '../../../src/io/export/svg-fills.ts';
import { vectorFrame, writeCoastGeoJson } from '../../../src/io/formats/geojson.ts';
import { mapOf, sourceOf } from '../../support/products.ts';

const radius = (x, y) => Math.hypot(x - 30, y - 25);
const atoll = mapOf(61, 51, (x, y) => 6.1 - Math.abs(radius(x, y) - 14.2));
const sidesOf = ({ points }) => points.slice(1).map((to, i) => [points[i], to]);
const turn = (p, q, r) => (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);

test('an atoll has two round shores, with their true areas and lengths', () => {
  const coast = traceCoast(atoll, 0);
  expect(coast.map(({ id, encloses, clipped }) => [id, encloses, clipped])).toEqual([
    [1, 'land', false],
    [2, 'sea', false],
  ]);
  for (const [i, cells] of [20.3, 8.1].entries()) {
    const { points, areaM2, lengthM } = coast[i];
    expect(points.at(-1)).toEqual(points[0]);
    expect(Math.max(...points.map(([x, y]) => Math.abs(radius(x, y) - cells)))).toBeLessThan(0.2);
    expect(areaM2 / (Math.PI * (10 * cells) ** 2)).toBeCloseTo(1, 1);
    expect(lengthM / (20 * Math.PI * cells)).toBeCloseTo(1, 1);
  }
});

test('a sea with no soundings has a smooth shore, not a staircase', () => {
  const [shore] = traceCoast(
    mapOf(61, 51, (x, y) => (radius(x, y) < 20.3 ? 5 : 0)),
    0,
  );
  // Through the middles of the cells' sides it would be 5% longer.
  expect(Math.abs(shore.lengthM / (2 * Math.PI * 203) - 1)).toBeLessThan(0.015);
});

test('land that the map cuts off is closed along its edge, which is no part of the length', async () => {
  const map = mapOf(8, 6, (x) => x - 2.5);
  const { features } = JSON.parse(
    new TextDecoder().decode(writeCoastGeoJson(await vectorFrame(map.grid), traceCoast(map, 0))),
  );
  expect(features.map(({ properties }) => properties)).toEqual([
    { id: 1, encloses: 'land', area: 3000, length: 60, clipped: true },
  ]);
  const { type, coordinates } = features[0].geometry;
  expect([type, coordinates.slice(6)]).toEqual([
    'LineString',
    [
      [30, 0],
      [80, 0],
      [80, 60],
      [30, 60],
      [30, 55],
    ],
  ]);
  expect([traceCoast(map, -10), traceCoast(map, 10)]).toEqual([[], []]);
});

test.each([1, 2, 3, 4])('in noise with voids, no lines meet, and they enclose exactly the land (seed %i)', (seed) => {
  const map = mapOf(19, 14, (x, y) => [NaN, 0, 0, -9, -1e-3, 1e-3, 1, 50, 2][hash(x, y, seed) % 9]);
  const sides = traceLevel(map, 0).flatMap(sidesOf);
  const within = (p, [a, b]) => [0, 1].every((axis) => (p[axis] - a[axis]) * (p[axis] - b[axis]) <= 0);
  const meet = ([a, b], [c, d]) =>
    (turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0) ||
    (turn(a, b, c) === 0 && within(c, [a, b]) && c !== a && c !== b);
  expect(sides.filter((side) => sides.some((other) => meet(side, other)))).toEqual([]);
  const winding = (x, y) =>
    sides.reduce((sum, [a, b]) => {
      const way = Number(a[1] > y) - Number(b[1] > y);
      return sum + (way * turn(a, b, [x, y]) < 0 ? way : 0);
    }, 0);
  expect([...map.heights].map((_, i) => winding(i % 19, Math.floor(i / 19)))).toEqual(
    [...map.heights].map((heightM) => Number(heightM > 0)),
  );
});

const svgOf = (map, features) => new TextDecoder().decode(writeMapSvg(map, features));
const layersOf = (svg) => [...svg.matchAll(/groupmode="layer" inkscape:label="(\w+)"/g)].map(([, label]) => label);
const town = { kind: 'town', name: 'Ashby', at: placeOf(atoll.grid, [30, 11]) };
const river = (id, xs, more) => ({ id, points: xs.map((x) => [x, 12, 0]), dischargeM3PerS: 9, widthM: 0.1, ...more });

test('the SVG has a layer for each kind of thing that the map has, in place', async () => {
  const corners = [40.5, 24.5, 40.5, 27.5, 44.5, 27.5, 44.5, 24.5, 40.5, 24.5];
  const lakes = [{ id: 1, outline: [[[0, 2, 4, 6, 8].map((i) => corners.slice(i, i + 2))]] }];
  const svg = svgOf(atoll, {
    seaLevelM: 0,
    places: [town],
    fills: await fillsOf(sourceOf(atoll)),
    lakes,
    rivers: [river(1, [28, 30])],
  });
  expect(layersOf(svg).join(' ')).toBe('Sea Land Biomes Relief Contours Rivers Lakes Coast Sites Labels Legend');
  expect(svg).toContain('viewBox="0 0 1600 1337.7"');
  expect(svg).toContain('<circle id="site-1" cx="800" cy="301.64"');
  expect(svg.match(/<path id="coast-\d" d="M[^M"]+Z"/g)).toHaveLength(2);
  expect(svg).not.toMatch(/NaN|undefined|Infinity/);
  expect(layersOf(svgOf(mapOf(8, 8, () => 3)))).toEqual(['Land', 'Legend']);
  expect(layersOf(svgOf(mapOf(8, 8, () => NaN)))).toEqual(['Legend']);
});

test('a river widens with its discharge, and is not drawn across a wrapped seam', () => {
  const rivers = [river(1, [20, 22, 24, 26], { flows: [0.1, 1, 9, 9] }), river(2, [58, 60, 0, 2])];
  const [growing, cut] = svgOf(atoll, { rivers }).match(/<g id="river-.*/g);
  const widths = growing.match(/(?<=stroke-width=")[\d.]+/g).map(Number);
  expect(widths).toEqual([0.83, 1.73, 4.3]);
  expect(cut.match(/(?<= d=")[^"]+/g)).toEqual(['M1534.43 327.87L1586.89 327.87', 'M13.11 327.87L65.57 327.87']);
});

test('names in the SVG stay text', () => {
  const name = '</text><script>"A&B"\u0000\ud800 山🏔';
  const svg = svgOf(atoll, { title: name, places: [{ ...town, name }] });
  expect(svg.split('&lt;/text&gt;&lt;script&gt;&quot;A&amp;B&quot;\ufffd\ufffd 山🏔')).toHaveLength(5);
  expect(svg).not.toContain('<script');
});
