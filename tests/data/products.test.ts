import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { validateBytes } from 'gltf-validator';
import { expect, test } from 'vitest';
import { traceCoast } from '../../src/io/export/coast.ts';
import { writeMesh } from '../../src/io/export/mesh.ts';
import { vectorFrame, writeCoastGeoJson } from '../../src/io/formats/geojson.ts';
import { readHeightmap } from '../../src/io/formats/read.ts';
import { useFolder } from '../support/app.ts';
import { sourceOf } from '../support/products.ts';

const DATA = resolve(process.env.THALWEG_DATA ?? '../shared/data');
const path = useFolder();
const read = (name) => readHeightmap(readFileSync(resolve(DATA, name)), { name });

test.each([
  ['N57E011.hgt', 0],
  ['etopo1_1deg.tif', 0],
  ['bigtujunga_srtm_utm.tif', 1200],
  ['west_bijou_gully.asc', 1705],
])('GDAL finds the coast of %s closed, simple and valid as polygons', async (name, seaLevelM) => {
  const map = await read(name);
  const coast = traceCoast(map, seaLevelM);
  writeFileSync(path('coast.geojson'), writeCoastGeoJson(await vectorFrame(map.grid), coast));
  const sql =
    'SELECT SUM(ST_IsClosed(geometry)), SUM(ST_IsValid(MakePolygon(geometry))), ST_IsSimple(ST_Collect(geometry)) FROM coast';
  const text = execFileSync('ogrinfo', ['-ro', '-q', '-dialect', 'sqlite', '-sql', sql, path('coast.geojson')], {
    encoding: 'utf8',
  });
  expect(coast.length).toBeGreaterThan(0);
  expect(text.match(/(?<== )-?\d+/g).map(Number)).toEqual([coast.length, coast.length, 1]);
});

test.each(['bigtujunga_srtm_utm.tif', 'west_bijou_gully.asc', 'srtm_undeclared_voids.tif', 'etopo1_1deg.tif'])(
  'the Khronos validator passes the mesh of %s',
  async (name) => {
    const { bytes } = await writeMesh(sourceOf(await read(name)));
    const { issues } = await validateBytes(bytes);
    expect([issues.numErrors, issues.numWarnings]).toEqual([0, 0]);
  },
);
