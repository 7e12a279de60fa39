/** Directing a map, and changing one's mind, with the pointer and the keys. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { readHeightmap } from '../../src/api/index.ts';
import { Person, useFolder, withoutWebGpu } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';

const open = useChrome();
const path = useFolder();
let person: Person;
const SIDE = 64;
const at = (x, y) => person.pixelOf(x, y, 0);
const listed = () =>
  person.ask((app) =>
    app.map.terrain.steps.flatMap(({ type, name }) => (name === 'Opening rain' ? [] : (name ?? type))),
  );
const heightAt = async (x, y, side = SIDE) => (await person.layer('height'))[y * side + x];
const handle = (kind) => person.ask((app, kind) => app.stepMarks.handles.find((own) => own.kind === kind).pixel, kind);
async function press(label) {
  await person.press(label);
  await person.rest();
}

test('with the rain running, a ridge is dragged and a plateau is clicked', async () => {
  person = await Person.visit(open, withoutWebGpu, `#preset=mountains&seed=8&width=${SIDE}&extentKm=4&version=2`);
  person.page.on('dialog', (dialog) => dialog.accept());
  await person.page.click('#messages button');
  const before = await heightAt(12, 30);
  await person.press('Ridge');
  await person.drag(await at(12, 10), await at(12, 50));
  await person.until((app) => app.steps.selected?.type === 'ridge' && !app.busy);
  await person.press('Plateau');
  for (const [x, y] of [
    [36, 10],
    [50, 10],
    [50, 24],
    [36, 24],
    [36, 24],
  ])
    await person.page.mouse.click(...(await at(x, y)));
  await person.until((app) => app.steps.selected?.type === 'plateau' && !app.busy);
  await press('Pause');
  expect(await listed()).toEqual(['ridge', 'plateau']);
  expect(await heightAt(12, 30)).toBeGreaterThan(before + 50);
  expect(await person.barriers()).toEqual([]);
});

test('the chosen step takes a level and a name, and is moved by its handle and by the keys', async () => {
  await person.type('step levelM', 3000);
  await person.type('step name', '<b>Village');
  await person.rest();
  expect([await listed(), await heightAt(43, 17)]).toEqual([['ridge', '<b>Village'], expect.closeTo(3000, -0.5)]);
  await person.drag(await handle('whole'), await at(43, 47));
  await person.rest();
  expect(await heightAt(43, 47)).toBeCloseTo(3000, -0.5);
  expect(await heightAt(43, 12)).toBeLessThan(2950);
  const first = () => person.ask((app) => app.steps.selected.outline[0]);
  const [x, y] = await first();
  await person.keys('m', 'n', 'Enter', 'Shift+ArrowLeft', 'Enter');
  await person.rest();
  expect(await first()).toEqual([Math.round(x - (5 * 4000) / SIDE), y]);
});

test('a step is hidden, reordered and deleted, and Undo takes each back, after a reload too', async () => {
  const steps = () => person.ask((app) => app.map.terrain.steps);
  const [before, heights] = [await steps(), await person.layer('height')];
  await press('Hide');
  expect(await heightAt(43, 47)).toBeLessThan(2950);
  await press('Undo');
  expect(await person.layer('height')).toEqual(heights);
  await press('Earlier');
  expect(await steps()).not.toEqual(before);
  await press('Delete');
  await person.type('rainMmPerHour', 77);
  await person.rest();
  await person.until((app) => app.autosave.upToDate);
  await person.page.reload();
  await person.until((app) => app.map && app.idle);
  expect(await listed()).toEqual(['ridge']);
  await press('Undo');
  expect(await person.ask((app) => app.map.terrain.parameters.rainMmPerHour)).not.toBe(77);
  for (const _ of 'ab') await press('Undo');
  expect([await steps(), await heightAt(43, 47)]).toEqual([before, expect.closeTo(3000, -0.5)]);
});

test('another seed and another working size keep the steps, and Export delivers a larger size', async () => {
  await person.type('seed', 9);
  await person.until((app) => app.map.recipe.seed === '9' && app.idle);
  expect([await listed(), await heightAt(43, 47)]).toEqual([['ridge', '<b>Village'], 3000]);
  await person.press('Resample…');
  await person.page.waitForSelector('dialog [name=width]');
  await person.keys('Enter');
  await person.until((app) => app.map.terrain.grid.width === 128 && app.idle);
  expect([await listed(), await heightAt(86, 94, 128)]).toEqual([['ridge', '<b>Village'], 3000]);
  expect(await person.ask((app) => app.undo.next('undo'))).toMatch(/^The place of/);
  const { bytes } = await person.export(path('large'), async () => {
    await person.page.select('dialog [name=format]', 'tif');
    await person.page.select('dialog [name=size]', '256');
  });
  const { grid, heights } = await readHeightmap(bytes);
  expect([grid.width, heights[188 * 256 + 172]]).toEqual([256, 3000]);
});

test('a saved recipe brings its steps back', async () => {
  mkdirSync(path('recipe'));
  const { name, bytes } = await person.save('Save recipe', path('recipe'));
  expect(JSON.parse(`${bytes}`).steps.map(({ type }) => type)).toEqual(['ridge', 'plateau']);
  await press('Reset terrain');
  expect(await listed()).toEqual([]);
  await person.drop(path('recipe', name));
  await person.until((app) => app.map.terrain.steps.length === 2 && app.idle);
  expect(await heightAt(86, 94, 128)).toBe(3000);
});

test('the sketch takes a picture, and its Undo takes a change back', async () => {
  const data = Uint8Array.of(30, 80, 200, 60, 160, 60, 140, 90, 50);
  writeFileSync(path('sketch.png'), encode({ width: 3, height: 1, channels: 3, data }));
  const button = (text) => person.page.click(`dialog button::-p-text(${text})`);
  await person.press('Sketch…');
  const [chooser] = await Promise.all([person.page.waitForFileChooser(), button('Picture…')]);
  await chooser.accept([path('sketch.png')]);
  await person.page.waitForFunction(
    () => document.querySelector('#sketch').getContext('2d').getImageData(0, 0, 1, 1).data[3] > 0,
  );
  for (const text of ['All sea', 'Undo', 'Close']) await button(text);
  await person.until((app) => app.draft.sketch);
  expect(await person.ask((app) => app.draft.sketch[9])).toMatch(/^s+l+m+$/);
});
