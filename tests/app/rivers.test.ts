import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { isWater, Person, useFolder } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { largest, mapOf } from '../support/maps.ts';

const open = useChrome();
const path = useFolder();
/** Its sea is all at sea level, as in SRTM's files. */
const map = mapOf(96, 96, 50, (x, y) => 2 * Math.max(Math.min(80.2 - y, Math.hypot(x - 66, y - 80) - 11), 0));
let person: Person;
const at = (x, y) => person.pixelOf(x, y, 0);
const cutAt = async (x, y) => map.heights[96 * y + x] - (await person.layer('height'))[96 * y + x];
const kinds = () =>
  person.ask((app) => app.drainageUpdater.shown.riverMap.rivers.map(({ kind, end }) => `${kind} ${end}`));
const until = async (courses) => {
  await person.until((app, courses) => app.rivers.courses.length === courses && !app.rivers.draft, courses);
  await person.rest();
};

test('an imported map needs a sea for bay rivers, and then shows its bay', async () => {
  writeFileSync(path('coast.tif'), await writeGeoTiff(map.grid, map.heights));
  person = await Person.visit(open);
  await person.press('Pause');
  await person.drop(path('coast.tif'));
  await person.until((app) => app.map.terrain.grid.width === 96);
  await person.press('Map');
  await person.tick('bands', false);
  await person.press('Bay rivers');
  await expect.poll(() => person.text('messages'), { timeout: 30_000 }).toMatch(/This map has no sea/);
  await person.tick('sea', true);
  await person.type('riverAreaM2', 1e9);
  await person.press('River');
  await person.until(() => document.querySelectorAll('#markers .bay').length === 1);
  expect(isWater((await person.look()).at(await at(70, 80)))).toBe(true);
  await person.page.mouse.move(...(await at(66, 70)));
  await expect.poll(() => person.text('note')).toMatch(/\d+% sheltered, opens to the south/);
});

test('a click on the bay grows a river from it', async () => {
  await person.page.mouse.click(...(await at(66, 73)));
  await until(1);
  expect(await kinds()).toEqual(['bay sea']);
});

test('a drawn river is carved and shown, its handle moves it, and it can be removed', async () => {
  // It ends off the map.
  await person.drag(await at(20, 20), await at(20, 97));
  await until(2);
  expect((await kinds()).sort()).toEqual(['bay sea', 'drawn sea']);
  expect(await cutAt(20, 50)).toBeGreaterThan(2);
  const [x, y] = await at(20, 50);
  expect(
    (await person.look()).count((colour, pixel) => Math.hypot(pixel[0] - x, pixel[1] - y) < 30 && isWater(colour)),
  ).toBeGreaterThan(20);

  await person.drag(await at(20, 20), await at(44, 20));
  await person.until((app) => app.rivers.selected?.handles[0][0] > 40);
  await until(2);
  expect([Math.abs(await cutAt(20, 35)) < 1e-3, (await cutAt(38, 35)) > 2]).toEqual([true, true]);

  await person.press('Remove river');
  await until(1);
  const heights = await person.layer('height');
  expect(largest(heights, (own, i) => (i % 96 < 40 ? Math.abs(own - map.heights[i]) : 0))).toBeLessThan(1e-3);
  expect(await person.ask((app) => app.map.terrain.ledger().then(({ drift }) => drift.ground))).toBe(0);
});

test('a river that is refused says why, and changes nothing', async () => {
  const before = await person.layer('height');
  await person.drag(await at(90, 86), await at(70, 90));
  await expect.poll(() => person.text('messages'), { timeout: 30_000 }).toMatch(/it lies all in water/);
  expect(await person.layer('height')).toEqual(before);
});

test('sites are pinned on the map and listed with their reasons', async () => {
  await person.press('Look');
  await person.type('sites', 3);
  await person.tick('show sites', true);
  await person.until(() => document.querySelectorAll('#markers .site').length === 3);
  expect(await person.text('sites')).toMatch(/^1\. .*fresh water/);
  await person.page.close();
});
