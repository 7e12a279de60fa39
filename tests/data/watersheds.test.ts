/** Watersheds of real ground against RichDEM, in the Python that `RICHDEM_PYTHON` names, and against GDAL. */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { useFolder } from '../support/app.ts';
import { cliJson, readMap } from '../support/cli.ts';
import { largest, total } from '../support/maps.ts';

const TUJUNGA = resolve(process.env.THALWEG_DATA ?? '../shared/data', 'bigtujunga_srtm_utm.tif');
const path = useFolder();
const layer = async (...names) => (await readMap(path(...names))).heights;

/** Runs a line of Python on `ground`, and returns what it leaves there. */
function richDem(line, { grid, heights }) {
  const script = `
import sys, numpy, richdem
heights = numpy.nan_to_num(numpy.frombuffer(sys.stdin.buffer.read(), numpy.float32), nan=-9999)
ground = richdem.rdarray(heights.reshape(${grid.height}, -1).astype("f8"), no_data=-9999, geotransform=[0, 30, 0, 0, 0, -30])
${line}
numpy.array(ground, numpy.float32).tofile(sys.argv[1])`;
  execFileSync(process.env.RICHDEM_PYTHON ?? 'python3', ['-c', script, path('richdem')], {
    input: heights,
    stdio: 'pipe',
  });
  return new Float32Array(new Uint8Array(readFileSync(path('richdem'))).buffer);
}

async function save(name, heights) {
  writeFileSync(path(name), await writeGeoTiff(map.grid, heights));
  return path(name);
}

function positionOf(cell) {
  const { width, georeference } = map.grid;
  const [west, north] = georeference.origin;
  return `${west + 30 * ((cell % width) + 0.5)},${north - 30 * (Math.floor(cell / width) + 0.5)}`;
}

let map;
let counts;
/** The cells with about these numbers of cells above them. */
let outlets;
beforeAll(async () => {
  map = await readMap(TUJUNGA);
  await cliJson('drain', TUJUNGA, '--out', path('whole'), '--layers', 'accumulation,filled,hand,wetness');
  counts = await layer('whole', 'accumulation.tif');
  // Programs cross flats and lakes by different ways, so the outlets are where the river falls steadily.
  const filled = await layer('whole', 'filled.tif');
  const around = (i) => [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((east) => i + down * map.grid.width + east));
  const falls = (i) => around(i).every((other) => other === i || filled[other] !== filled[i]);
  const nearest = (cells) =>
    counts.reduce(
      (best, count, i) => (Math.abs(count - cells) < Math.abs(counts[best] - cells) && falls(i) ? i : best),
      0,
    );
  outlets = [3000, 20_000, 80_000, 300_000].map(nearest);
});

test('catchments have RichDEM’s areas, and GDAL measures their polygons the same', async () => {
  const asked = outlets.flatMap((cell) => ['--outlet', positionOf(cell)]);
  const { catchments } = await cliJson('drain', TUJUNGA, '--out', path('outlets'), '--layers', 'rivers', ...asked);
  const theirs = richDem(
    'ground = richdem.FlowAccumulation(richdem.ResolveFlats(richdem.FillDepressions(ground)), method="D8")',
    map,
  );
  for (const [i, { mouth, areaM2 }] of catchments.entries()) {
    const cell = mouth[1] * map.grid.width + mouth[0];
    expect(areaM2).toBe(900 * counts[cell]);
    // Their stream may lie a cell aside.
    const near = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((east) => theirs[cell + down * map.grid.width + east]));
    expect(Math.min(...near.map((count) => Math.abs(count / counts[outlets[i]] - 1)))).toBeLessThan(0.02);
  }
  const sql = (name, text) =>
    execFileSync('ogrinfo', ['-q', '-dialect', 'sqlite', '-sql', text, path('outlets', `${name}.geojson`)], {
      encoding: 'utf8',
    });
  const right = 'ST_IsValid(geometry) AND ABS(ST_Area(ST_Transform(geometry, 32611)) / area - 1) < 1e-5';
  expect(sql('catchments', `SELECT SUM(${right}) AS n FROM catchments`)).toMatch(/= 4\n/);
  const wrong = 'ABS(ST_Length(ST_Transform(geometry, 32611)) / length - 1) > 1e-5';
  expect(sql('rivers', `SELECT SUM(${wrong}) AS n FROM rivers`)).toMatch(/= 0\n/);
});

test.each([0, 1, 2, 3])('ground that GDAL clips to catchment %d drains as one basin', async (index) => {
  const [out, outlet] = [`clip${index}`, positionOf(outlets[index])];
  const [before] = (await cliJson('drain', TUJUNGA, '--out', path(out), '--layers', 'lakes', '--outlet', outlet))
    .catchments;
  const clipped = path(`${out}.tif`);
  const cut = [
    '-cutline',
    path(out, 'catchments.geojson'),
    '-dstnodata',
    '-9999',
    ...(index % 2 ? ['-crop_to_cutline'] : []),
  ];
  execFileSync('gdalwarp', ['-q', ...cut, TUJUNGA, clipped]);
  await cliJson('drain', clipped, '--out', path(out), '--layers', 'accumulation');
  expect(largest(await layer(out, 'accumulation.tif'))).toBe(before.areaM2 / 900);
});

test('holes in the survey leave its catchments nearly as they were', async () => {
  const { width } = map.grid;
  // Squares of 7×7 cells, over 1% of the map.
  const inHole = (i) => ((i % width) + 40) % 70 < 7 && (Math.floor(i / width) + 40) % 70 < 7;
  const holed = await save(
    'holed.tif',
    map.heights.map((height, i) => (inHole(i) ? NaN : height)),
  );
  const { catchment } = await cliJson(
    'drain',
    holed,
    '--out',
    path('holed'),
    '--layers',
    'filled',
    '--outlet',
    positionOf(outlets[3]),
  );
  expect(Math.abs(catchment.areaM2 / 900 / counts[outlets[3]] - 1)).toBeLessThan(0.005);
  expect((await layer('holed', 'filled.tif')).every((height, i) => Number.isNaN(height) === inHole(i))).toBe(true);
});

test('breaching leaves RichDEM nothing to fill, and moves less earth than its filling or its breaching', async () => {
  await cliJson('drain', TUJUNGA, '--out', path('breached'), '--layers', 'filled', '--breach', 100);
  const heights = await layer('breached', 'filled.tif');
  const moved = (surface) => total(surface.map((height, i) => Math.abs(height - map.heights[i])));
  expect(
    largest(richDem('ground = richdem.FillDepressions(ground)', { ...map, heights }).map((z, i) => z - heights[i])),
  ).toBe(0);
  const theirs = ['FillDepressions', 'BreachDepressions'].map((way) =>
    moved(richDem(`ground = richdem.${way}(ground)`, map)),
  );
  expect(moved(heights)).toBeLessThan(Math.min(...theirs));
});

test('the wetness index follows GDAL’s slopes, and rivers have no height above drainage', async () => {
  execFileSync('gdaldem', ['slope', '-q', '-p', '-compute_edges', TUJUNGA, path('slope.tif')]);
  const [percent, wetness] = [await layer('slope.tif'), await layer('whole', 'wetness.tif')];
  const differences = wetness.map((index, i) =>
    Math.abs(index - Math.log((3000 * counts[i]) / Math.max(percent[i], 0.1))),
  );
  // Their slope is of a plane through the eight neighbours, and ours is to the receiver.
  expect(differences.sort()[differences.length >> 1]).toBeLessThan(0.15);
  const above = await layer('whole', 'hand.tif');
  expect(above.every((height, i) => height >= 0 && (counts[i] < 2000 || height === 0))).toBe(true);
});
