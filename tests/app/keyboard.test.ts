import { expect, test } from 'vitest';
import type { Person } from '../support/app.ts';
import { isRing, useFolder } from '../support/app.ts';
import { largest } from '../support/maps.ts';
import { indexOf, useValley, VALLEY } from '../support/studio.ts';

const path = useFolder();
let person: Person;
let page;
const { settled, gains, untouched } = useValley(path, async (visitor) => {
  person = visitor;
  page = person.page;
  await person.type('radiusCells', 6);
});
const cursor = () => person.ask((app) => app.hover);

test('Tab reaches the map, arrows move a cursor that is seen and spoken, and Enter uses the brush', async () => {
  await person.press('Look');
  await page.focus('[data-name="Undo"] button');
  await person.keys('Shift+Tab');
  expect(await page.evaluate('document.activeElement.matches("#map:focus-visible")')).toBe(true);
  const [x, y] = await cursor();
  await person.keys('2', 'ArrowLeft', 'Shift+ArrowUp');
  expect(await cursor()).toEqual([x - 1, y - 5]);
  const ground = VALLEY.heights[indexOf(x - 1, y - 5)].toFixed(3);
  await expect
    .poll(() => person.text('spoken'), { timeout: 30_000 })
    .toContain(`Cell ${x - 1}, ${y - 5}; Ground ${ground} m`);
  expect((await person.look()).count(isRing)).toBeGreaterThan(100);
  expect(await page.$('#markers .cursor')).not.toBe(null);
  await person.keys('Enter');
  const gain = await gains();
  expect([gain[indexOf(x - 1, y - 5)] > 0, gain[indexOf(x - 1, y - 5)]]).toEqual([true, largest(gain)]);
  await person.keys('Control+z');
  expect(await untouched()).toBe(true);
});

test('after a click on a button, keys go to the map', async () => {
  await person.press('Raise');
  await person.keys('3');
  expect(await person.ask((app) => app.brush.tool)).toBe('lower');
});

test('it draws a river, which Undo takes back', async () => {
  await person.type('riverAreaM2', 1e9);
  await person.press('River');
  await person.keys(
    'm',
    'Shift+ArrowLeft',
    'Shift+ArrowLeft',
    'Enter',
    ...Array(8).fill('Shift+ArrowDown'),
    'Enter',
    'Enter',
  );
  await settled();
  expect([await person.ask((app) => app.rivers.courses.length), await untouched()]).toEqual([1, false]);
  await person.keys('Control+z');
  expect([await untouched(), await person.ask((app) => app.rivers.courses.length)]).toEqual([true, 0]);
  await person.tick('rivers', false);
});

test('it draws a section, and moves the camera', async () => {
  await person.press('Section line');
  await person.keys('m', 'Enter', 'Shift+ArrowUp', 'ArrowRight', 'Enter', 'ArrowRight');
  const [from, to] = await person.ask((app) => app.inspector.line);
  expect([to[0] - from[0], to[1] - from[1]]).toEqual([1, -5]);
  const camera = () => person.ask((app) => [app.camera.distance, app.camera.target[0]]);
  const before = await camera();
  await person.keys('=', 'd');
  const after = await camera();
  expect([after[0] < before[0], after[1] > before[1]]).toEqual([true, true]);
  await person.keys('Home');
});

test('? lists the keys, and the focus comes back', async () => {
  await person.keys('?');
  expect(await page.$eval('dialog', ({ textContent }) => textContent)).toMatch(/five cells with Shift.*Undo and redo/);
  expect(await person.barriers()).toEqual([]);
  await person.keys('Escape');
  await person.until(() => document.activeElement.id === 'map');
});
