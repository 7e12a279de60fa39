import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Person, useFolder } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { kept, take, told, withFaults } from '../support/faults.ts';
import { sameBits } from '../support/maps.ts';

const open = useChrome();
const path = useFolder();
let person: Person;
const click = (label) => person.page.click(`dialog ::-p-text(${label})`);

test('a link opens its world, and the address keeps the whole recipe', async () => {
  person = await Person.visit(open, withFaults, '#preset=continent&seed=a+b&width=96');
  await person.page.waitForSelector('#starting', { hidden: true });
  await person.press('Pause');
  expect(await person.text('subject')).toMatch(/continent, seed a b · 96 × 96/);
  expect(person.page.url()).toMatch(/seed=a\+b&width=96&height=96&extentKm=1500&.*bayRivers=8/);
});

test.each([
  ['plates', /Plates that close.*Motion/],
  ['temperature', /Yearly mean, °C/],
  ['rainfall', /Rain, mm/],
  ['biomes', /Wetland.*Desert/],
])('the %s overlay colours the map, and has a legend', async (overlay, legend) => {
  await person.select('overlay', 'none');
  const before = await person.look();
  await person.select('overlay', overlay);
  const after = await person.look();
  expect(after.count((colour, pixel) => Math.abs(colour[0] - before.at(pixel)[0]) > 12)).toBeGreaterThan(5000);
  expect(await person.text('legend')).toMatch(legend);
});

test('a dropped biome table replaces the standard one, and a faulty one is refused', async () => {
  const entry = { name: '<b>Heath', colour: '#ff00ff', temperatureC: [-99, 99], waterMmPerYear: [0, 1e6] };
  writeFileSync(path('good.json'), JSON.stringify({ biomes: [entry] }));
  writeFileSync(path('bad.json'), JSON.stringify({ biomes: [{ ...entry, colour: 5 }] }));
  await person.drop(path('good.json'));
  await expect.poll(() => person.text('legend'), { timeout: 30_000 }).toMatch(/<b>Heath/);
  await person.drop(path('bad.json'));
  await expect.poll(() => person.text('messages'), { timeout: 30_000 }).toMatch(/Entry 1.*colour 5/);
  expect((await person.look()).count(([red, green]) => red > 150 && green < 40)).toBeGreaterThan(5000);
  await person.select('overlay', 'none');
});

test('a preview comes first, and Cancel brings the old map back', async () => {
  const before = await person.layer('height');
  await person.type('width', 1024);
  await person.press('Generate');
  await person.until((app) => app.preview);
  expect(await person.text('subject')).toMatch(/128 × 128/);
  await person.page.click('#job-cancel');
  await person.rest();
  expect(await person.text('subject')).toMatch(/96 × 96/);
  expect(sameBits(await person.layer('height'), before)).toBe(true);
});

test('the world follows a stroke on the sketch', async () => {
  await person.type('width', 64);
  await person.press('Sketch…');
  await click('All sea');
  const { x, y, width, height } = await (await person.page.$('#sketch')).boundingBox();
  await person.drag([x + 0.2 * width, y + 0.25 * height], [x + 0.8 * width, y + 0.25 * height]);
  // Closing the pad loses nothing.
  await person.keys('Escape');
  await person.press('Sketch…');
  await click('Generate');
  await person.until((app) => app.map.terrain.grid.width === 64);
  const heights = await person.layer('height');
  expect([16, 32, 48].map((row) => heights[64 * row + 32] > 0)).toEqual([true, false, false]);
  expect(person.page.url()).toMatch(/sketch=56s_/);
});

test('a seed is picked from the previews', async () => {
  await person.press('Browse seeds…');
  await person.until(
    () => document.querySelector('.seeds canvas').getContext('2d').getImageData(9, 9, 1, 1).data[3] > 0,
  );
  const seed = await person.page.$eval('.seeds button', (button) => button.textContent);
  await person.page.click('.seeds button');
  await person.until((app, seed) => app.map.recipe.seed === seed, seed);
  expect(await person.page.$('.error')).toBe(null);
});

test('a world that the GPU has no room for leaves the map, and a size that fits is one click away', async () => {
  await person.rest();
  const [before, bytes] = [await person.layer('height'), await person.page.evaluate('faults.bytes')];
  await person.page.evaluate('faults.budget = faults.bytes + 40 * 2 ** 20');
  await person.type('width', 2048);
  await person.press('Generate');
  const message = (await told(person, /no room/)).at(-1);
  expect(message).toMatch(/2048 × 2048 .* room for (\d+) × \1/);
  const side = Number(message.match(/room for (\d+)/)[1]);
  await person.rest();
  expect([sameBits(await person.layer('height'), before), await person.page.evaluate('faults.bytes')]).toEqual([
    true,
    bytes,
  ]);
  await person.ask((app) => {
    window.old = app.map;
    faults.budget = Infinity;
  });
  await take(person, `Generate at ${side} × ${side}`);
  await person.until((app, side) => app.map !== old && app.map.terrain.grid.width === side, side);
});

test('after a lost device, the map comes back from its checkpoint', async () => {
  await person.keys('m', '2', 'Enter');
  await person.tick('rivers', false);
  await person.tick('natural', false);
  await kept(person);
  const before = await person.layer('height');
  await person.page.evaluate('faults.lose()');
  expect((await told(person, /has restarted/)).at(-1)).toMatch(/lost.*checkpoint of \d+ seconds? ago/);
  expect(sameBits(await person.layer('height'), before)).toBe(true);
});

test('a seed and a size make a new landscape', async () => {
  await person.type('width', 96);
  await person.type('height', 48);
  await person.type('seed', 'any text');
  await person.until(() => /any text/.test(document.getElementById('subject').textContent));
  await person.rest();
  expect(await person.text('subject')).toMatch(/any text.* · 96 × 48/);
  await person.page.close();
});
