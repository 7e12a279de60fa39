import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { openProject } from '../../src/api/index.ts';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { Person, useFolder, withoutWebGpu } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { largest, sameBits } from '../support/maps.ts';
import { withVersion } from '../support/project.ts';

const open = useChrome();
const path = useFolder();
let person: Person;

const shown = async (own) => {
  await own.until((app) => app.map && app.idle);
  return own;
};
const kept = (own = person) => own.until((app) => app.idle && app.autosave.upToDate);
const keptMaps = () => person.ask((app) => app.autosave.store.then((store) => store.list()));
const reload = async () => {
  await person.page.reload();
  await shown(person);
};
const sculpt = async (own, ...keys) => {
  await own.keys('m', '2', ...keys, 'Enter');
  await own.rest();
  return own.layer('height');
};

test('the ground, the paint and the settings come back after a reload, and the water starts fresh', async () => {
  person = await Person.visit(open, withoutWebGpu, '#width=48&sketch=sl_m.');
  person.page.on('dialog', (dialog) => dialog.accept());
  await person.until((app) => app.map.terrain.stormSteps > 5);
  await person.press('Pause');
  await person.type('talusAngleDeg', 33);
  await person.select('overlay', 'slope');
  await person.page.focus('#map');
  await person.keys('m', '0', 'Enter', '=');
  const height = await sculpt(person, 'Shift+ArrowLeft');
  const state = () =>
    person.ask((app) =>
      (({ map, settings, draft, camera }) => [
        map.terrain.parameters,
        settings,
        draft,
        camera.pose,
        map.terrain.waterways.courses.length,
        [...map.terrain.state.painting.paintLayer('mask')],
      ])(app),
    );
  const [before, soil] = [await state(), await person.layer('soil')];
  expect([largest(await person.layer('water')) > 0, largest(before[5]) > 0]).toEqual([true, true]);
  await kept();
  await reload();
  expect([sameBits(await person.layer('height'), height), sameBits(await person.layer('soil'), soil)]).toEqual([
    true,
    true,
  ]);
  expect([await state(), largest(await person.layer('water'))]).toEqual([before, 0]);
  expect(await person.text('kept')).toMatch(/^Kept on this device at/);
  expect(await person.page.$eval('#kept', (line) => line.checkVisibility() && !line.closest('.lil-gui'))).toBe(true);
});

test('a save that is interrupted at any write leaves the last good one', async () => {
  const [good] = await keptMaps();
  const outcome = await person.ask(async ({ autosave, map }, id) => {
    const ground = async () => `${await (await (await autosave.store).load(id)).project.part('ground/0', 48 * 48)}`;
    const [before, { put }] = [await ground(), IDBObjectStore.prototype];
    let left = 0;
    IDBObjectStore.prototype.put = function (...values) {
      const request = put.apply(this, values);
      if (left-- === 0) request.addEventListener('success', () => this.transaction.abort());
      return request;
    };
    await map.terrain.brush({ tool: 'lower', from: [20, 20], radiusCells: 5, strength: 50, seconds: 1 });
    const unharmed = [];
    for (let write = 0; !(await autosave.save()); left = ++write) unharmed.push((await ground()) === before);
    IDBObjectStore.prototype.put = put;
    return { unharmed, saved: (await ground()) !== before };
  }, good.id);
  expect([new Set(outcome.unharmed), outcome.unharmed.length > 3, outcome.saved]).toEqual([
    new Set([true]),
    true,
    true,
  ]);
});

test('a full disk is reported, and leaves the last good save', async () => {
  await reload();
  const good = await person.layer('height');
  // Chrome takes half a minute to notice a new quota, so the long tests use a real one.
  await person.page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if (key?.[1] === 'soil/0') throw new DOMException('The disk is full.', 'QuotaExceededError');
      return put.call(this, value, key);
    };
  });
  await sculpt(person);
  await expect
    .poll(() => person.text('messages'), { timeout: 30_000 })
    .toMatch(/could not be kept.*no room.*last good save/);
  await reload();
  expect(sameBits(await person.layer('height'), good)).toBe(true);
});

test('two tabs that change one map both keep their version, and the second is told', async () => {
  const versions = async () => (await keptMaps()).map(({ id, stamp, savedAt }) => [id, stamp, savedAt]);
  const before = await versions();
  const other = await shown(new Person(await open(new URL(person.page.url()).hash, withoutWebGpu, person.page)));
  expect(sameBits(await other.layer('height'), await person.layer('height'))).toBe(true);
  await other.keys('m', '=');
  await kept(other);
  expect(await versions()).toEqual(before);
  const theirs = await sculpt(other, 'Shift+ArrowUp');
  await kept(other);
  await other.page.close();
  await person.page.bringToFront();
  const ours = await sculpt(person, 'Shift+ArrowDown');
  await kept();
  expect(await person.text('messages')).toMatch(/changed in another tab too. Both versions are kept/);
  await reload();
  expect(sameBits(await person.layer('height'), ours)).toBe(true);
  await person.press('Kept maps…');
  await person.page.waitForSelector('.kept li:last-child canvas[width="48"]');
  const pictures = await person.page.$$eval('.kept canvas', (all) => all.map((canvas) => canvas.toDataURL()));
  expect([pictures.length, new Set(pictures).size]).toEqual([2, 2]);
  expect(await person.page.$eval('.kept li', (row) => row.textContent)).toMatch(
    /Kept (just now|\d minutes? ago).*Storm to step/,
  );
  expect(await person.barriers()).toEqual([]);
  await person.page.click('.kept button::-p-text(Open)');
  await person.rest();
  expect(sameBits(await person.layer('height'), theirs)).toBe(true);
});

test('a map that another tab has deleted is kept anew before it is replaced', async () => {
  const id = await person.ask((app) => app.autosave.idOf(app.map));
  const count = (await keptMaps()).length;
  await person.ask((app, id) => app.autosave.store.then((store) => store.remove(id)), id);
  await person.ask((app) => app.autosave.secure());
  expect((await keptMaps()).length).toBe(count);
});

test('an experiment comes back too, and the person’s own map is still there after it', async () => {
  const own = await sculpt(person);
  await person.press('A dam silts up');
  await person.until((app) => app.map.lesson);
  const dug = await sculpt(person);
  await kept();
  await reload();
  expect([
    await person.ask((app) => [app.map.lesson, app.process.name]),
    sameBits(await person.layer('height'), dug),
  ]).toEqual([['dam', 'simple'], true]);
  await person.page.click('#leave');
  await person.until((app) => !app.map.lesson && app.idle);
  expect(sameBits(await person.layer('height'), own)).toBe(true);
});

test('a project and a recipe are saved, and open again when dropped', async () => {
  await person.press('Step');
  await person.rest();
  const [height, water] = [await person.layer('height'), await person.layer('water')];
  const generated = await person.ask((app) => [...app.map.source.heights]);
  for (const [label, name] of [
    ['Save project', 'island-seed-1.thalweg'],
    ['Save recipe', 'island-seed-1-recipe.json'],
  ]) {
    mkdirSync(path(label));
    expect((await person.save(label, path(label))).name).toBe(name);
  }
  expect((await person.export(path('export'))).name).toBe('island-seed-1-eroded.png');
  await person.drop(resolve('tests/fixtures/version-1.thalweg'));
  await person.until((app) => app.map.terrain.grid.width === 45 && app.idle);
  expect(await person.ask((app) => [app.map.name, app.process.name, app.settings.overlay])).toEqual([
    'Vallée <1>',
    'ages',
    'slope',
  ]);

  await person.drop(path('Save recipe', 'island-seed-1-recipe.json'));
  await person.until((app) => app.map.terrain.grid.width === 48 && app.map.terrain.parameters.talusAngleDeg === 33);
  expect(await person.ask((app) => [...app.map.source.heights])).toEqual(generated);

  await person.drop(path('Save project', 'island-seed-1.thalweg'));
  await person.until((app) => app.map.terrain.stormSteps > 0 && app.idle);
  expect([sameBits(await person.layer('height'), height), sameBits(await person.layer('water'), water)]).toEqual([
    true,
    true,
  ]);

  writeFileSync(path('newer.thalweg'), withVersion(readFileSync(path('Save project', 'island-seed-1.thalweg')), 7));
  await person.drop(path('newer.thalweg'));
  await expect
    .poll(() => person.text('messages'), { timeout: 30_000 })
    .toMatch(/newer\.thalweg: .*newer Thalweg, in format 7/);
  expect(sameBits(await person.layer('height'), height)).toBe(true);
});

test('a store of version 1 opens with its map, which is then kept with its steps', async () => {
  const entries = Object.entries(unzipSync(readFileSync('tests/fixtures/version-1.thalweg')));
  const { height } = await (
    await openProject(new CpuBackend(), readFileSync('tests/fixtures/version-1.thalweg'))
  ).terrain.read('height');
  const address = person.page.url().split('#')[0];
  await person.page.setJavaScriptEnabled(false);
  await person.page.goto(`${address}?still`);
  await person.page.setJavaScriptEnabled(true);
  await person.page.evaluate(
    async (parts) => {
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      sessionStorage.clear();
      await done(indexedDB.deleteDatabase('thalweg'));
      const opening = indexedDB.open('thalweg', 1);
      opening.onupgradeneeded = () => {
        const kept = {
          id: 'a',
          stamp: 'b',
          name: 'Old',
          cells: [45, 40],
          savedAt: 1,
          link: '',
          worked: true,
          lesson: false,
        };
        opening.result.createObjectStore('maps', { keyPath: 'id' }).put(kept);
        const store = opening.result.createObjectStore('parts');
        for (const [name, bytes] of parts) store.put(new Blob([Uint8Array.from(bytes)]), ['a', name]);
      };
      (await done(opening)).close();
    },
    entries.map(([name, bytes]) => [name === 'project.json' ? '' : name, [...bytes]]),
  );
  await person.page.goto(address);
  await shown(person);
  expect(sameBits(await person.layer('height'), height)).toBe(true);
  const sculpted = await sculpt(person);
  await kept();
  await reload();
  expect(sameBits(await person.layer('height'), sculpted)).toBe(true);
  await person.press('Undo');
  await person.rest();
  expect(sameBits(await person.layer('height'), height)).toBe(true);
});
