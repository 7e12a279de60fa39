import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import h5 from 'h5wasm';
import { describe, expect, test } from 'vitest';
import { HEIGHT_FORMATS } from '../../../src/io/export/targets.ts';
import { streamZip } from '../../../src/io/export/zip.ts';
import { vectorFrame } from '../../../src/io/formats/geojson.ts';
import { joinPieces } from '../../../src/io/formats/pieces.ts';
import { readHeightmap } from '../../../src/io/formats/read.ts';
import { exportHeights } from '../../support/export.ts';
import { png } from './png-fixture.ts';
import { geoKeys, placed, tiff, UTM_KEYS } from './tiff-fixture.ts';

const GEOGRAPHIC =
  'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]';
const projected = (method, parameters, unit = '"Meter",1.0') =>
  `PROJCS["Test",${GEOGRAPHIC},PROJECTION["${method}"],${Object.entries(parameters)
    .map(([name, value]) => `PARAMETER["${name}",${value}],`)
    .join('')}UNIT[${unit}]]`;
const ZONE = { False_Easting: 500000, Central_Meridian: -117, Scale_Factor: 0.9996 };
const UTM = projected('Transverse_Mercator', ZONE);
const FEET = projected('Transverse_Mercator', ZONE, '"Foot_US",0.3048006096012192');
const VALUES = [1, 2, 3, 4, 5, 6];
const SMALL = { width: 3, height: 2, values: VALUES };
const asc = (x = 500000, y = 4000000, step = 10) =>
  `ncols 3\nnrows 2\nxllcorner ${x}\nyllcorner ${y}\ncellsize ${step}\n1 2 3\n4 5 6\n`;
const PICTURE = png({ ...SMALL, samples: VALUES });
const WORLD = '10\n0\n0\n-10\n500005\n4000015\n';
const HEADER =
  'NROWS 2\nNCOLS 3\nNBITS 16\nPIXELTYPE SIGNEDINT\nBYTEORDER I\nULXMAP 500005\nULYMAP 4000015\nXDIM 10\nYDIM 10\n';
const ENVI =
  'ENVI\nsamples = 3\nlines = 2\nbands = 1\ndata type = 2\nbyte order = 0\nmap info = {UTM, 1, 1, 500000, 4000020, 10, 10, 11, North, WGS-84}\n';
const CELLS = Buffer.from(Int16Array.from(VALUES).buffer);
const XYZ = VALUES.map((z, i) => `${500005 + 10 * (i % 3)} ${4000015 - 10 * Math.floor(i / 3)} ${z}`);

const bytesOf = (files) => Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes)]));
function read(files, options) {
  const [first, ...others] = Object.entries(bytesOf(files)).map(([name, bytes]) => ({ name, bytes }));
  return readHeightmap(first.bytes, { name: first.name, files: others, ...options });
}

test.each([
  ['a .prj', { 'a.asc': asc(), 'a.prj': UTM }, 'projected'],
  ['a .prj in capitals, with a byte-order mark', { 'a.asc': asc(), 'A.PRJ': `\ufeff${UTM}\r\n` }, 'projected'],
  ['ArcInfo’s .prj', { 'a.asc': asc(), 'a.prj': 'Projection UTM\nZone 11\nDatum WGS84\nUnits METERS\n' }, 'projected'],
  ['a .prj of another name', { 'system.prj': UTM, 'a.asc': asc() }, 'projected'],
  ['a world file', { 'a.png': PICTURE, 'a.pgw': WORLD }, 'local'],
  ['decimal commas', { 'a.png': PICTURE, 'a.wld': WORLD.replaceAll('\n', ',0\r\n'), 'a.prj': UTM }, 'projected'],
  ['a .tfw and keys', { 'a.tif': tiff({ ...SMALL, tags: geoKeys(UTM_KEYS) }), 'a.tfw': WORLD }, 'projected'],
  [
    'an .aux.xml',
    {
      'a.png': PICTURE,
      'a.png.aux.xml': `<PAMDataset><SRS>${UTM}</SRS><GeoTransform>500000,10,0,4000020,0,-10</GeoTransform></PAMDataset>`,
    },
    'projected',
  ],
  ['BIL', { 'a.bil': CELLS, 'a.hdr': HEADER, 'a.prj': UTM }, 'projected'],
  ['ENVI', { a: CELLS, 'a.hdr': ENVI }, 'projected'],
  ['XYZ', { 'a.xyz': XYZ.join('\n') }, 'local'],
  ['unsorted CSV', { 'a.csv': ['X,Y,Z', ...XYZ.toSorted()].join('\r\n').replaceAll(' ', ',') }, 'local'],
  [
    'named columns',
    { 'a.csv': ['id;Height (m);Y;X', ...XYZ.map((line) => `p;${line.split(' ').reverse().join(';')}`)].join('\n') },
    'local',
  ],
  ['gzip', { 'a.asc.gz': gzipSync(asc()) }, 'local'],
  [
    'a ZIP with more in it',
    {
      'a.zip': zipSync(
        bytesOf({
          'd/a_dem.asc': asc(),
          'd/a_dem.prj': UTM,
          'd/a_num.asc': asc(),
          'README.txt': 'Hello',
          '__MACOSX/d/._a_dem.asc': '\0',
        }),
      ),
    },
    'projected',
  ],
])('%s gives the same map', async (_, files, frame) => {
  const { grid, heights } = await read(files);
  expect([...heights]).toEqual(VALUES);
  expect(grid).toMatchObject({ cellSizeM: [10, 10], georeference: { origin: [500000, 4000020], frame } });
  if (frame === 'local') return;
  expect((await vectorFrame(grid)).place([-0.5, 1.5])).toEqual([expect.closeTo(-117, 6), expect.closeTo(36.14472, 5)]);
});

test.each([
  [{ 'a.bil': CELLS }, /needs its \.hdr/],
  [{ 'a.hgt.zip': '<!DOCTYPE html><p>Log in' }, /web page/],
  [{ 'a.hdr': HEADER }, /only describes a heightmap/],
  [{ 'a.dat': CELLS.subarray(0, 10), 'a.hdr': ENVI }, /cut short.*promises 12/],
  [{ 'a.asc': asc(), 'a.prj': 'no system' }, /a\.prj cannot be read/],
  [{ 'a.png': PICTURE, 'a.pgw': '10\n0\n0\n' }, /a\.pgw.*3 numbers/],
  [{ 'a.zip': zipSync(bytesOf({ 'a.pdf': '%PDF' })) }, /no heightmap in it/],
  [
    { 'a.zip': Buffer.from(zipSync(bytesOf({ 'a.asc': asc() }), { level: 0 })).fill('7', 97, 98) },
    /ZIP file is cut short or damaged/,
  ],
  [{ 'a.xyz': [...XYZ, '500012.3 4000001 4', '500019.9 4000008 4'].join('\n') }, /regular grid/],
  [{ 'a.xyz': XYZ.with(0, '500005 4000015 n/a').join('\n') }, /“n\/a” on line 1/],
  [{ 'a.xyz': XYZ.with(3, '500005 4000005 high').join('\n') }, /“high” on line 4/],
  [{ 'a.asc': asc(), 'b.asc': asc() }, /same ground/],
  [{ 'a.asc': asc(), 'b.asc': asc(500300) }, /does not adjoin/],
  [{ 'a.asc': asc(), 'b.asc': asc(500030, 4000000, 20) }, /different sizes/],
  [{ 'a.asc': asc(), 'b.asc': asc(500030).slice(0, -3) }, /^b\.asc: .*holds 5/],
  [{ 'a.asc': asc(), 'b.png': PICTURE }, /b\.png (does not say where|gives no height range)/],
])('bad files are refused by cause: %#', async (files, message) => {
  await expect(read(files)).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
});

test('tiles join in any order and direction, and what none covers is void', async () => {
  const southUp = tiff({
    ...SMALL,
    tags: { 34264: ['Float64', [10, 0, 0, 500000, 0, 10, 0, 4000020, ...Array(8).fill(0)]] },
  });
  const files = { 'east.asc': asc(500030), 'north.tif': southUp, 'west.asc': asc() };
  const { grid, heights } = await read(files);
  expect(grid).toMatchObject({ width: 6, height: 4, georeference: { origin: [500000, 4000040] } });
  expect([...heights].join(' ')).toBe('4 5 6 NaN NaN NaN 1 2 3 NaN NaN NaN 1 2 3 1 2 3 4 5 6 4 5 6');
  expect([...(await read(files, { crop: { x: 2, y: 1, width: 2, height: 2 } })).heights]).toEqual([3, NaN, 3, 1]);
});

test.each([30, 90, -140])('a plane on a grid that is turned by %d° stays that plane', async (degrees) => {
  const [cos, sin] = [Math.cos, Math.sin].map((part) => 10 * part((degrees * Math.PI) / 180));
  const plane = (x, y) => 1000 + 0.3 * x - 0.1 * y;
  const values = Array.from({ length: 400 }, (_, i) => {
    const [column, row] = [(i % 20) + 0.5, Math.floor(i / 20) + 0.5];
    return plane(cos * column + sin * row, sin * column - cos * row);
  });
  const tags = { 34264: ['Float64', [cos, sin, 0, 0, sin, -cos, 0, 0, ...Array(8).fill(0)]] };
  const { grid, heights } = await read({ 'a.tif': tiff({ width: 20, height: 20, type: 'Float32', values, tags }) });
  const [west, north] = grid.georeference.origin;
  const errors = [...heights]
    .map((z, i) =>
      Math.abs(z - plane(west + 10 * ((i % grid.width) + 0.5), north - 10 * (Math.floor(i / grid.width) + 0.5))),
    )
    .filter((error) => !Number.isNaN(error))
    .sort((a, b) => a - b);
  expect(Math.abs(errors.length - 400)).toBeLessThan(8);
  // Within half a cell of the rim, heights are those of the rim.
  expect([errors[340] < 1e-3, errors.at(-1) < 2.3]).toEqual([true, true]);
});

test('NetCDF-4, as GEBCO has it, runs from the south', async () => {
  const { FS } = await h5.ready;
  const file = new h5.File('gebco.nc', 'w');
  const elevation = file.create_dataset({ name: 'elevation', data: Int16Array.of(4, 5, -1, 1, 2, 3), shape: [2, 3] });
  elevation.create_attribute('_FillValue', Int16Array.of(-1));
  for (const [axis, [name, data]] of Object.entries({ lat: [60.25, 60.75], lon: [5.25, 5.75, 6.25] }).entries()) {
    file.create_dataset({ name, data: Float64Array.from(data) }).make_scale(name);
    elevation.attach_scale(axis, name);
  }
  file.close();
  const bytes = FS.readFile('gebco.nc');
  const { grid, heights } = await read({ 'gebco.nc': bytes });
  expect([...heights]).toEqual([1, 2, 3, 4, 5, NaN]);
  expect(grid.georeference).toMatchObject({ origin: [5, 61], step: [0.5, 0.5], frame: 'degrees' });
  await expect(read({ 'gebco.nc': bytes.subarray(0, 900) })).rejects.toThrow(/NetCDF file is cut short/);
});

test('a vertical system in a .prj gives the unit of the heights', async () => {
  const vertical =
    'VERTCS["NAVD_1988",VDATUM["North_American_Vertical_Datum_1988"],PARAMETER["Direction",1.0],UNIT["Foot",0.3048]]';
  expect((await read({ 'a.asc': asc(), 'a.prj': `${UTM},${vertical}` })).heights[0]).toBeCloseTo(0.3048, 6);
});

test('an archive that we export opens as its heights', async () => {
  const { files } = await exportHeights(await read({ 'a.asc': asc(), 'a.prj': UTM }), { format: 'asc' });
  const layers = { ...files, 'map_hand.tif': tiff({ ...SMALL, tags: placed(5e5, 4000020, 10) }) };
  const zip = await joinPieces(streamZip(Object.entries(layers).map(([name, bytes]) => ({ name, pieces: [bytes] }))));
  expect([...(await read({ 'map.zip': zip })).heights]).toEqual(VALUES);
});

test('a mask file marks voids', async () => {
  const mask = tiff({ ...SMALL, type: 'Uint8', values: [255, 0, 255, 255, 255, 0] });
  const { heights } = await read({ 'a.tif': tiff({ ...SMALL, tags: placed(0, 0, 10) }), 'a.tif.msk': mask });
  expect([...heights]).toEqual([1, NaN, 3, 4, 5, NaN]);
});

test('a tile of 1801×3601 has every second column', async () => {
  const { grid } = await read({ 'N60E010.hgt': Buffer.alloc(2 * 1801 * 3601) });
  expect(grid.cellSizeM).toEqual([expect.closeTo(30.5, 0), expect.closeTo(30.9, 0)]);
});

test.each([
  ['Mercator', { Standard_Parallel_1: 0 }, 8399737, [14.96, 14.96]],
  ['Mercator', { Standard_Parallel_1: 60 }, 0, [59.85, 59.85]],
  ['Equidistant_Cylindrical', { Standard_Parallel_1: 0 }, 6679169, [15.04, 30.02]],
  ['Stereographic_North_Pole', { Standard_Parallel_1: 70 }, 0, [30.93, 30.93]],
  ['Mollweide', {}, 0, [33.32, 26.83]],
])('30 m cells of %s %j at y = %d are %j on the ground', async (method, parameters, y, sides) => {
  const { grid } = await read({ 'a.asc': asc(0, y, 30), 'a.prj': projected(method, parameters) });
  expect(grid.cellSizeM).toEqual(sides.map((side) => expect.closeTo(side, 1)));
});

describe('heights', () => {
  const unit = (name) => ({ ...placed(5e5, 4e6, 10), 42112: `<Item sample="0" role="unittype">${name}</Item>` });
  const first = async (tags, options) => (await read({ 'a.tif': tiff({ ...SMALL, tags }) }, options)).heights[0];

  test('follow the unit that the file states, unless an option gives another', async () => {
    const units = ['cm', 'Decimeters', 'US survey foot', 'metres above sea level'];
    expect(await Promise.all(units.map((name) => first(unit(name))))).toEqual(
      [0.01, 0.1, 1200 / 3937, 1].map(Math.fround),
    );
    expect(await first(unit('cm'), { heightUnit: 'ft' })).toBeCloseTo(0.3048, 6);
    expect(await first(unit('cm'), { heightScale: 2.5 })).toBe(2.5);
  });

  test('from −1 to 1 take a range', async () => {
    const noise = tiff({ ...SMALL, type: 'Float32', values: [-1, -0.5, 0, 0, 0.5, 1] });
    expect([...(await read({ 'a.tif': noise }, { rangeM: [0, 400] })).heights]).toEqual([0, 100, 200, 200, 300, 400]);
  });

  const ramp = (from, step) => Array.from({ length: 15 }, (_, i) => from + i * step);
  test.each([
    ['Int16', [...ramp(500, 1), -32767], undefined, 1],
    ['Float32', [...ramp(500, 1), -99999], undefined, 1],
    ['Float32', [...ramp(500, 1), -9999], '-32768', 1],
    ['Uint16', [...ramp(0, 100), 65535], undefined, 1],
    ['Uint16', [...ramp(0, 4400), 65535], undefined, 0],
    ['Int16', [...ramp(-28399, 4369).slice(0, 14), -32768, 32767], undefined, 0],
    ['Float32', [...ramp(-9800, 10), -9999], undefined, 0],
  ])('%s %j with nodata %s have %d voids, shrunk or not', async (type, list, nodata, voids) => {
    const tags = { ...placed(5e5, 4e6, 10), ...(nodata && { 42113: nodata }) };
    const { heights, warnings } = await read({ 'a.tif': tiff({ width: 16, height: 1, type, values: list, tags }) });
    expect([heights.filter(Number.isNaN).length, warnings.length]).toEqual([voids, voids]);
    const values = list.flatMap((value) => Array(520).fill(value));
    const wide = await read({ 'a.tif': tiff({ width: 8320, height: 1, type, values, tags }) }, { resample: 16 });
    expect(wide.heights.filter(Number.isNaN).length).toBe(voids);
  });

  test.each([256, 257])('of 8 bits times %d are noticed, and can be smoothed', async (step) => {
    const samples = Array.from({ length: 64 }, (_, x) => step * (1 + (x >> 3)));
    const files = { 'a.png': png({ width: 64, height: 1, samples }) };
    expect((await read(files)).terraced).toBe(true);
    expect(new Set((await read(files, { smoothTerraces: true })).heights).size).toBeGreaterThan(50);
  });
});

describe.each(Object.keys(HEIGHT_FORMATS))('an export as %s reads back in its place', (format) => {
  test.each([
    ['feet', { 'a.asc': asc(), 'a.prj': FEET }, { heightUnit: 'ft' }],
    ['degrees', { 'a.asc': asc(10, 60, 0.001) }, {}],
    ['degrees with a given cell size', { 'a.asc': asc(10, 60, 0.001), 'a.prj': GEOGRAPHIC }, { cellSizeM: 90 }],
    ['supposed degrees with a given cell size', { 'a.asc': asc(10, 60, 0.001) }, { cellSizeM: 90 }],
    ['small cells near zero', { 'a.asc': asc(10, 20, 0.1) }, { cellSizeM: 0.1 }],
    ['Mollweide', { 'a.asc': asc(), 'a.prj': projected('Mollweide', {}) }, {}],
  ])('in %s, whole or in tiles', async (_, files, options) => {
    const map = await read(files, options);
    const { origin, step, frame } = map.grid.georeference;
    const near = (pair, digits) => [...pair].map((value) => expect.closeTo(value, digits));
    for (const tileSize of [undefined, 2]) {
      const back = await read((await exportHeights(map, { format, tileSize })).files);
      expect(back.grid).toMatchObject({
        cellSizeM: near(map.grid.cellSizeM, 4),
        georeference: { origin: near(origin, 7), step: near(step, 9), frame },
      });
      expect([[...back.heights], back.warnings]).toEqual([near(map.heights, 3), []]);
    }
  });
});
