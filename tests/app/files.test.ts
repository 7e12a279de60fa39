import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { strFromU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { useFolder, withoutWebGpu } from '../support/app.ts';
import { useVisits } from '../support/chrome.ts';
import { cliJson } from '../support/cli.ts';

const path = useFolder();
const visit = useVisits();
const FEET =
  'PROJCS["Test",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["Central_Meridian",-117],UNIT["Foot",0.3048]]';

function file(name, contents) {
  writeFileSync(path(name), contents);
  return path(name);
}

/** Sixteen columns of a valley that falls south along column 16, with a hole in its bed. */
function half(first) {
  const cell = (x, y) => (x === 16 && y === 12 ? -9999 : 624 - 4 * y + 6 * Math.abs(x - 16));
  const rows = Array.from({ length: 32 }, (_, y) => Array.from({ length: 16 }, (_, x) => cell(first + x, y)).join(' '));
  return `ncols 16\nnrows 32\nxllcorner ${5000 + 100 * first}\nyllcorner 9000\ncellsize 100\nNODATA_value -9999\n${rows.join('\n')}\n`;
}

test('tiles and a .prj open as one map, whose catchment exports as the command line’s does', async () => {
  const person = await visit(withoutWebGpu);
  const { page } = person;
  const files = [file('west.asc', half(0)), file('east.asc', half(16)), file('all.prj', FEET)];
  await person.drop(...files);
  await (await page.waitForSelector('dialog fieldset:not([hidden]) [name=heightUnit]')).select('ft');
  await person.until(() => document.querySelector('dialog dl').textContent.includes('152.4 to'));
  await page.click('dialog #apply');
  await person.until((app) => app.map.name === 'west.asc' && app.idle);
  expect(await person.text('messages')).toMatch(/2 tiles, in its place on the globe: 32 × 32 cells of 30.48 m.*holes/);

  await person.press('Catchment');
  await page.mouse.click(...(await person.pixelOf(16, 26, 158)));
  await person.until((app) => app.drainageUpdater.shown.drainageTextures?.catchment);
  mkdirSync(path('catchment'));
  const { bytes } = await person.save('Export catchment', path('catchment'));
  const zip = file(
    'both.zip',
    zipSync(Object.fromEntries(files.map((own) => [own.slice(-8).replace('/', ''), readFileSync(own)]))),
  );
  await cliJson('drain', zip, '--height-unit', 'ft', '--backend', 'cpu', '--out', path('out'), '--outlet', '6650,9550');
  expect(JSON.parse(bytes)).toEqual(JSON.parse(readFileSync(path('out', 'catchments.geojson'))));

  const { bytes: bundle } = await person.export(path('grid'), () => page.select('dialog [name=format]', 'asc'));
  expect(strFromU8(unzipSync(bundle)['west.prj'])).toMatch(/Transverse_Mercator.*0\.3048/);

  await page.click('#messages .remedy');
  await person.until((app) => app.idle && app.map.heights.voids === 0);
  await person.press('Reopen as…');
  await page.waitForSelector('dialog fieldset:not([hidden]) [name=nodata]');
});

test('a file that is dropped on the Export dialog closes it, and does not inherit a locked range', async () => {
  const person = await visit(withoutWebGpu);
  const { page } = person;
  await person.press('Export…');
  await (await page.waitForSelector('dialog [name=lock]')).click();
  await person.drop(file('next.zip', zipSync({ 'next.asc': Buffer.from(half(0)) })));
  await person.until((app) => app.map.name === 'next.zip' && !document.querySelector('dialog'));
  expect((await person.export(path('next'))).name).toBe('next.png');
  expect(await person.text('messages')).toContain('heights from 506 to 720 m');

  for (const [name, contents, cause] of [
    ['song.mp3', Buffer.alloc(4096, 0x55).fill('ID3\x03', 0, 4), 'MP3'],
    ['empty.asc', half(0).replace(/\b[5-7]\d\d\b/g, '-9999'), 'Every cell is a void'],
  ]) {
    await person.drop(file(name, contents));
    await person.until((_, cause) => document.querySelector('.message.error')?.textContent.includes(cause), cause);
    expect(await page.$('dialog')).toBe(null);
  }
});
