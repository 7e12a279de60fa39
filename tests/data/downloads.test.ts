/** Real heights in the forms that people download, as GDAL writes them, through the command line. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { useFolder } from '../support/app.ts';
import { cliJson, readMap } from '../support/cli.ts';
import { sameBits } from '../support/maps.ts';

const DATA = resolve(process.env.THALWEG_DATA ?? '../shared/data');
const path = useFolder();
const gdal = (line: string, input?: string) => {
  const [program, ...args] = line.split(' ');
  return execFileSync(program, args, { cwd: path(), encoding: 'utf8', input, stdio: 'pipe' });
};
const proj4Of = (name: string) => gdal(`gdalsrsinfo -o proj4 ${name}`).trim();

async function converted(...inputs: string[]) {
  const output = path(`${inputs[0].replace(/\W/g, '-')}-read.tif`);
  const { warnings } = await cliJson('convert', ...inputs.map((name) => path(name)), output);
  return { ...(await readMap(output)), warnings, output };
}

let source;
beforeAll(async () => {
  // The cells of 1324 m become voids.
  gdal(`gdal_translate -q -ot Float32 -a_nodata 1324 ${DATA}/derived/bt_be_lzw_pred2.tif holes.tif`);
  gdal('gdalwarp -q -dstnodata -9999 holes.tif source.tif');
  gdal('gdalwarp -q -dstnodata nan holes.tif nan.tif');
  source = await readMap(path('source.tif'));
  expect(source.heights.some(Number.isNaN)).toBe(true);
});

test.each([
  ['zstd.tif', '-co COMPRESS=ZSTD -co PREDICTOR=3 -co TILED=YES'],
  ['zstd-strips.tif', '-ot Int16 -co COMPRESS=ZSTD -co PREDICTOR=2'],
  ['lerc.tif', '-co COMPRESS=LERC', 'nan.tif'],
  ['lerc-deflate.tif', '-ot Int16 -co COMPRESS=LERC_DEFLATE -co TILED=YES'],
  ['lerc-zstd.tif', '-of COG -co COMPRESS=LERC_ZSTD -co BLOCKSIZE=128', 'nan.tif'],
  ['lerc-double.tif', '-ot Float64 -co COMPRESS=LERC', 'nan.tif'],
  ['inner-mask.tif', '-of COG -co BLOCKSIZE=64 -mask mask,1 -a_nodata none'],
  ['outer-mask.tif', '-mask mask,1 -a_nodata none --config GDAL_TIFF_INTERNAL_MASK NO'],
  ['baseline.tif', '-co PROFILE=BASELINE'],
  ['classic.nc', '-of netCDF'],
  ['four.nc', '-of netCDF -ot Int16 -co FORMAT=NC4 -co COMPRESS=DEFLATE'],
  ['a.bil', '-of EHdr -ot Int16'],
  ['b.flt', '-of EHdr'],
  ['c.dat', '-of ENVI'],
  ['d.img', '-of HFA -co COMPRESSED=YES'],
  ['e.sdat', '-of SAGA'],
  ['f.asc', '-of AAIGrid'],
  ['g.grd', '-of GS7BG'],
  ['h.bt', '-of BT'],
  ['i.rst', '-of RST'],
])('%s has the same heights, voids and place', async (name, options, from = 'source.tif') => {
  gdal(`gdal_translate -q ${options} ${from} ${name}`);
  const { grid, heights, output } = await converted(name);
  expect(sameBits(heights, source.heights)).toBe(true);
  const near = (pair) => pair.map((value) => expect.closeTo(value, 3));
  expect(grid).toMatchObject({
    cellSizeM: near([30, 30]),
    georeference: { origin: near(source.grid.georeference.origin) },
  });
  expect(proj4Of(output)).toContain('+proj=utm +zone=11');
});

test('XYZ, DTED and four tiles in a folder are the map that they came from', async () => {
  gdal('gdal_translate -q -of XYZ source.tif points.xyz');
  expect(sameBits((await converted('points.xyz')).heights, source.heights)).toBe(true);

  gdal(`gdal_translate -q -of DTED ${DATA}/N57E011.hgt n57.dt1`);
  gdal('gdal_translate -q n57.dt1 n57.tif');
  const [dted, twin] = [await converted('n57.dt1'), await readMap(path('n57.tif'))];
  expect([sameBits(dted.heights, twin.heights), dted.grid.cellSizeM]).toEqual([true, twin.grid.cellSizeM]);

  mkdirSync(path('tiles'));
  for (const [i, window] of ['0 0 130 60', '128 0 129 60', '0 60 100 69', '100 60 157 69'].entries()) {
    gdal(`gdal_translate -q -srcwin ${window} source.tif tiles/${i}.${i % 2 ? 'tif' : 'asc'}`);
  }
  const { grid, heights } = await converted('tiles');
  expect([sameBits(heights, source.heights), grid.cellSizeM]).toEqual([true, [30, 30]]);
});

test.each([
  'ESRI:54004',
  'ESRI:54009',
  'ESRI:54030',
  'ESRI:54008',
  'ESRI:54012',
  'ESRI:102003',
  'ESRI:102004',
  'EPSG:3413',
  'EPSG:4087',
  'EPSG:6933',
  'EPSG:8857',
  'EPSG:2229',
  'EPSG:3310',
  'EPSG:3978',
  'EPSG:3832',
  'EPSG:32609',
])('in %s, cells have the ground size that GDAL measures, and an ESRI grid keeps the system', async (system) => {
  const name = system.replace(':', '');
  gdal(`gdalwarp -q -t_srs ${system} source.tif ${name}.tif`);
  const { grid } = await converted(`${name}.tif`);
  const { origin, step } = grid.georeference;
  const [x, y] = [origin[0] + (grid.width * step[0]) / 2, origin[1] - (grid.height * step[1]) / 2];
  const points = `${x} ${y}\n${x + step[0]} ${y}\n${x} ${y + step[1]}\n`;
  const [centre, ...ends] = gdal(`gdaltransform -s_srs ${system} -t_srs EPSG:32611`, points)
    .trim()
    .split('\n')
    .map((line) => line.split(' ').map(Number));
  for (const [i, end] of ends.entries()) {
    const sideM = Math.hypot(end[0] - centre[0], end[1] - centre[1]);
    expect(Math.abs(grid.cellSizeM[i] / sideM - 1)).toBeLessThan(0.011);
  }
  await cliJson('convert', path(`${name}.tif`), path(`${name}-out.asc`));
  const { cellSize } = await cliJson('info', path(`${name}-out.asc`));
  expect(cellSize).toEqual(grid.cellSizeM.map((side) => expect.closeTo(side, 2)));
  expect(readFileSync(path(`${name}-out.prj`), 'utf8')).toMatch(/^PROJCS/);
});
