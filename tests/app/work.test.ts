/** Each test starts as a first visit does, with the rain running. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { useFolder, withoutWebGpu } from '../support/app.ts';
import { useVisits } from '../support/chrome.ts';
import { groundHash, kept } from '../support/faults.ts';
import { sameBits } from '../support/maps.ts';
import { VALLEY, WIDTH } from '../support/studio.ts';

const visit = useVisits();
const path = useFolder();
const ISLAND = 'island, seed 1';

const stored = (person) => person.ask((app) => app.autosave.store.then((store) => store.list()));
const namesKept = async (person) => (await stored(person)).map(({ name }) => name).sort();
const raise = (person) => person.keys('m', '2', 'Enter');
const edits = (person) => person.ask((app) => app.map.terrain.state.edits);
async function openValley(person) {
  await person.drop(path('valley.tif'));
  await person.until((app, WIDTH) => app.map.terrain.grid.width === WIDTH, WIDTH);
  await kept(person);
}
async function reload(person) {
  await person.page.reload();
  await person.until((app) => app.map && !app.busy);
}

beforeAll(async () => writeFileSync(path('valley.tif'), await writeGeoTiff(VALLEY.grid, VALLEY.heights)));

test('the opening island and its own rain are not work, and a file opens paused and comes back', async () => {
  const person = await visit(withoutWebGpu);
  await person.until((app) => app.map.terrain.stormSteps > 20);
  await openValley(person);
  expect(await person.ask((app) => [app.runner.running, app.map.terrain.stormSteps])).toEqual([false, 0]);
  expect(await namesKept(person)).toEqual(['valley.tif']);
  await reload(person);
  expect(sameBits(await person.layer('height'), VALLEY.heights)).toBe(true);
});

test.each([
  ['a run of Ages', (person) => person.press('Ages').then(() => person.until((app) => app.map.terrain.agesSteps > 1))],
  ['a changed setting', (person) => person.type('talusAngleDeg', 33)],
  [
    'a sketch that was closed',
    async (person) => {
      await person.press('Sketch…');
      await person.page.click('dialog ::-p-text(All sea)');
      await person.keys('Escape');
    },
  ],
])('%s is kept when a file is opened', async (_, work) => {
  const person = await visit(withoutWebGpu);
  await work(person);
  await openValley(person);
  expect(await namesKept(person)).toEqual([ISLAND, 'valley.tif']);
  await person.press('Kept maps…');
  await person.page.locator('.kept button::-p-text(Open)').click();
  await person.until((app, ISLAND) => app.map.name === ISLAND && !app.busy, ISLAND);
  expect(await namesKept(person)).toEqual([ISLAND]);
});

test('a stroke is kept while the rain runs, and the label never says so sooner', async () => {
  const person = await visit(withoutWebGpu);
  await person.until((app) => app.autosave.status !== 'Not kept yet.');
  await person.ask((app) => {
    // With no save at unloading, only one that came by itself can keep the stroke.
    addEventListener('beforeunload', (event) => event.stopImmediatePropagation(), true);
    const { write } = app.autosave;
    const held = new Promise((resolve) => (window.letSave = resolve));
    app.autosave.write = (map) => held.then(() => write.call(app.autosave, map));
  });
  await raise(person);
  await person.until((app) => app.map.terrain.state.edits > 0);
  expect(await person.text('kept')).toBe('The latest changes are not kept yet.');
  await person.page.evaluate('letSave()');
  await person.until((app) => /^The run since/.test(document.getElementById('kept').textContent) && app.runner.running);
  const top = Math.max(...(await person.layer('height')));
  expect(top).toBeGreaterThan((await person.ask((app) => app.map.heights.max)) - 50);
  const middle = (await person.layer('height'))[16 * 32 + 16];
  const opened = await person.ask((app) => app.map.source.heights[16 * 32 + 16]);
  await reload(person);
  expect(middle - opened).toBeGreaterThan(20);
  expect(Math.abs((await person.layer('height'))[16 * 32 + 16] - middle)).toBeLessThan(0.25 * (middle - opened));
});

test('the version before a reset stays in Kept maps, and a deleted map can be brought back', async () => {
  const person = await visit(withoutWebGpu);
  await raise(person);
  await person.press('Pause');
  await person.rest();
  const sculpted = await groundHash(person);
  await person.press('Reset terrain');
  await person.until((app) => app.map.terrain.stormSteps === 0);
  expect(await edits(person)).toBe(0);
  await person.press('Random seed');
  await person.until((app, ISLAND) => app.map.name !== ISLAND && !app.busy, ISLAND);
  await reload(person);

  const browse = () =>
    person.press('Kept maps…').then(() => person.page.waitForSelector('.kept li ::-p-text(before a reset)'));
  await browse();
  await person.page.click('.kept button::-p-text(Delete)', { count: 2 });
  await person.page.waitForSelector('.kept .deleted');
  await person.keys('Escape');
  await reload(person);
  await browse();
  await person.page.click('.kept button::-p-text(Bring back)');
  await person.page.locator('.kept button::-p-text(Open)').click();
  await person.until((app, ISLAND) => app.map.name === ISLAND && app.idle, ISLAND);
  expect(await groundHash(person)).toBe(sculpted);
});

test('with the network cut after loading, both autosave and Save project work', async () => {
  const person = await visit(withoutWebGpu);
  await person.until((app) => app.autosave.status !== 'Not kept yet.');
  await person.page.setCacheEnabled(false);
  await person.page.setOfflineMode(true);
  await raise(person);
  await person.press('Pause');
  await kept(person);
  const sculpted = await groundHash(person);
  mkdirSync(path('offline'));
  expect((await person.save('Save project', path('offline'))).bytes.length).toBeGreaterThan(4000);
  await person.page.setOfflineMode(false);
  await reload(person);
  expect(await groundHash(person)).toBe(sculpted);
});

test('a lesson that is opened by its link starts without Reverse, and gives the person’s own map back', async () => {
  const person = await visit(withoutWebGpu);
  await raise(person);
  await person.press('Pause');
  await person.ask((app) => {
    app.settings.invert = true;
  });
  await kept(person);
  const own = await groundHash(person);
  await person.page.evaluate('sessionStorage.clear(); history.replaceState(null, "", "#lesson=ridge")');
  await person.page.setViewport({ ...person.page.viewport(), width: 380, height: 700 });
  await reload(person);
  expect(await person.ask((app) => [app.map.lesson, app.settings.invert])).toEqual(['ridge', false]);
  await person.until(() => document.querySelector('#lesson h2').getBoundingClientRect().bottom < innerHeight);
  await person.page.locator('#leave').click();
  await person.until((app) => !app.map.lesson && app.idle);
  expect(await groundHash(person)).toBe(own);
});
