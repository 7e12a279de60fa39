/** The device refuses memory, past a budget, in each kind of work. */

import { mkdirSync, writeFileSync } from 'node:fs';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import type { Person } from '../support/app.ts';
import { useFolder } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { groundHash, kept, messagesOf, take, told, withFaults } from '../support/faults.ts';
import { mapOf } from '../support/maps.ts';
import { visitValley, WIDTH } from '../support/studio.ts';

const open = useChrome();
const path = useFolder();
const WIDE = mapOf(1200, 600, 30, (x, y) => 900 + 40 * Math.sin(x / 31) * Math.sin(y / 23) - y / 2);
/** What the engine leaves free for staging buffers. */
const HEADROOM_MB = 32;
let person: Person;
const run = (code) => person.page.evaluate(code);
const sizeNow = () => person.ask((app) => [app.map.terrain.grid.width, app.map.terrain.grid.height]);
const openFile = async (file, width) => {
  await person.drop(file);
  await person.until((app, width) => app.map.terrain.grid.width === width, width);
  await kept(person);
};

/** With so much room left, `ask` must be refused without harm, and its offer must then work. Gives the message. */
async function refusedAndRemedied(roomMb, ask, verb) {
  await kept(person);
  await person.rest();
  const state = () => person.ask((app) => [app.autosave.idOf(app.map), faults.devices, faults.bytes]);
  const [ground, before] = [await groundHash(person), await state()];
  await run(`faults.budget = faults.bytes + ${HEADROOM_MB + roomMb} * 2 ** 20`);
  // What it was once given says nothing of a budget that has shrunk since.
  await person.ask((app) => {
    app.backend.memory.grantedBytes = 0;
  });
  await ask();
  const text = (await told(person, /no room/)).at(-1);
  await kept(person);
  expect(await messagesOf(person, 'error')).toEqual([text]);
  expect([await groundHash(person), await state()]).toEqual([ground, before]);
  const size = text
    .match(/There is room for (?:it at )?(\d+) × (\d+)/)
    .slice(1)
    .map(Number);
  await take(person, `${verb} ${size.join(' × ')}`);
  await person.until((app, value) => app.map.terrain.grid.width === value && app.idle, size[0]);
  await person.ask((app) => app.map.terrain.runStorm(2).then(() => app.fillRivers()));
  await person.rest();
  expect([await sizeNow(), await messagesOf(person, 'error'), await run('faults.devices')]).toEqual([
    size,
    [],
    before[1],
  ]);
  return text;
}

beforeAll(async () => {
  writeFileSync(path('wide.tif'), await writeGeoTiff(WIDE.grid, WIDE.heights));
  person = await visitValley(open, path, withFaults);
});

afterEach(async () => {
  await person.ask((app) => {
    faults.budget = Infinity;
    app.runner.pause();
    document.getElementById('messages').replaceChildren();
  });
  await openFile(path('valley.tif'), WIDTH);
});

test('with too little room for the first level of any world, no size is offered', async () => {
  await person.type('width', 2048);
  await run(`faults.budget = faults.bytes + ${HEADROOM_MB + 3} * 2 ** 20`);
  await person.press('Generate');
  expect((await told(person, /no room/)).at(-1)).toMatch(/unchanged. Close other tabs/);
});

test.each([2048, 512])('generating %i²', async (side) => {
  await person.type('width', side);
  expect(await refusedAndRemedied(4.2, () => person.press('Generate'), 'Generate at')).toMatch(
    `no room for a map of ${side} × ${side} cells beside the one that is open`,
  );
});

test.each([
  ['its cells', 8],
  ['its picture', 26],
])('opening a heightmap, with no room for %s', async (_, roomMb) => {
  await refusedAndRemedied(roomMb, () => person.drop(path('wide.tif')), 'Open at');
});

test.each([0, 100])('resampling, with %i% of detail', async (detail) => {
  const ask = async () => {
    await person.press('Resample…');
    await person.page.waitForSelector('dialog [name=width]');
    await person.page.locator('dialog [name=width]').fill('2000');
    await person.page.locator('dialog [name=detailPercent]').fill(`${detail}`);
    await person.page.keyboard.press('Enter');
  };
  await refusedAndRemedied(8, ask, 'Resample to');
});

test('opening a project', async () => {
  await openFile(path('wide.tif'), 1200);
  mkdirSync(path('project'));
  const { name } = await person.save('Save project', path('project'));
  await openFile(path('valley.tif'), WIDTH);
  await refusedAndRemedied(8, () => person.drop(path('project', name)), 'Open its ground at');
});

test.each([
  ['the first step', () => person.press('Run')],
  ['filling the rivers', () => person.press('Fill rivers')],
  ['the drainage that is drawn', () => person.tick('rivers', true)],
])('%s', async (_, ask) => {
  await openFile(path('wide.tif'), 1200);
  // As drainage leaves a large map.
  await person.ask((app) => app.backend.freeBackBuffer(app.map.terrain.fields.cells));
  expect(await refusedAndRemedied(4, ask, 'Resample to')).toMatch(/no room for that work .* The map is unharmed/);
  expect(await person.ask((app) => app.runner.running)).toBe(false);
});

test('a failure that spoils the device brings the map back on a new one, without the view that caused it', async () => {
  await openFile(path('wide.tif'), 1200);
  const ground = await groundHash(person);
  await run('faults.budget = faults.bytes + 2 ** 20');
  await person.ask((app) => void app.backend.device.lost.then(() => (faults.budget = Infinity)));
  await person.tick('wipe', true);
  expect((await told(person, /has restarted/)).at(-1)).toMatch(/^The GPU ran out of memory.*back from its checkpoint/);
  expect([await groundHash(person), await person.ask((app) => app.settings.wipe)]).toEqual([ground, false]);
});
