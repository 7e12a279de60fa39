/** A control does what it says, or says why not. */

import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { App } from '../../src/app/app.ts';
import { useFolder, withoutWebGpu } from '../support/app.ts';
import { useVisits } from '../support/chrome.ts';
import { groundHash, told } from '../support/faults.ts';

const visit = useVisits();
const path = useFolder();

async function withBiomes(person, count) {
  const entry = (i) => ({ name: `Heath ${i}`, colour: '#ff00ff', temperatureC: [i, i + 1], waterMmPerYear: [0, 1e6] });
  writeFileSync(path('biomes.json'), JSON.stringify({ biomes: Array.from({ length: count }, (_, i) => entry(i)) }));
  await person.drop(path('biomes.json'));
  await person.until((app, count) => app.map.terrain.biomes.biomes.length === count, count);
}

test('Copy link gives the open world with its settings and biomes, and never a link that was refused', async () => {
  const person = await visit(withoutWebGpu);
  await person.page.evaluate('navigator.clipboard.writeText = async (text) => void (window.copied = text)');
  await person.type('windTurnDeg', 90);
  await withBiomes(person, 1);
  await person.page.evaluate('location.hash = "preset=nowhere"');
  await told(person, /nowhere/);
  await person.press('Copy link');
  const link = new URL(await person.page.evaluate('copied'));
  const other = await visit(withoutWebGpu, link.hash);
  const world = ({ map }: App) => [map.recipe, map.terrain.parameters, map.terrain.biomes];
  expect(await other.ask(world)).toEqual(await person.ask(world));
});

test('a table of biomes has a legend that scrolls, and can be undone or reset', async () => {
  const person = await visit(withoutWebGpu);
  await person.press('Pause');
  const count = ({ map }: App) => map.terrain.biomes.biomes.length;
  const standard = await person.ask(count);
  await withBiomes(person, 40);
  await person.select('overlay', 'biomes');
  await person.until(() => document.getElementById('legend').textContent.includes('Heath 39'));
  const box = await (await person.page.$('#legend')).boundingBox();
  await person.page.mouse.move(box.x + 20, box.y + 20);
  await person.page.mouse.wheel({ deltaY: 200 });
  await person.until(() => document.getElementById('legend').scrollTop > 0);
  for (const [act, expected] of [
    [() => person.keys('Control+z'), standard],
    [() => person.keys('Control+y'), 40],
    [() => person.press('Standard biomes'), standard],
  ]) {
    await person.page.focus('#map');
    await act();
    await expect.poll(() => person.ask(count), { timeout: 30_000 }).toBe(expected);
  }
});

test('Height bands and Biome colours are never both ticked, and the sea does not read as dry', async () => {
  const person = await visit(withoutWebGpu);
  const ticked = () => person.ask((app) => [app.settings.natural, app.settings.bands]);
  expect(await ticked()).toEqual([true, false]);
  await person.tick('bands', true);
  expect(await ticked()).toEqual([false, true]);
  await person.tick('natural', true);
  expect(await ticked()).toEqual([true, false]);
  await person.page.mouse.move(...(await person.pixelOf(2, 16, 0)));
  await expect.poll(() => person.text('cursor'), { timeout: 30_000 }).toMatch(/Water [1-9][\d.,]* m \(sea\)/);
});

test('a number that is refused stops the button that was pressed after it', async () => {
  const person = await visit(withoutWebGpu);
  await person.press('Pause');
  await person.rest();
  const before = await groundHash(person);
  await person.press('Terrace…');
  await person.page.waitForSelector('dialog');
  await (await person.reach('count', 'input')).click({ count: 3 });
  await person.page.keyboard.type('100');
  await person.page.click('#apply');
  expect(await person.page.$eval('dialog', ({ textContent }) => textContent)).toMatch(/Steps.*100/);
  await person.keys('Escape');
  await person.rest();
  expect(await groundHash(person)).toBe(before);
});

test('at 800×600 every help text fits, and a pressed button under the pointer can be read', async () => {
  const person = await visit(withoutWebGpu);
  const { page } = person;
  await page.setViewport({ ...page.viewport(), width: 800, height: 600 });
  await person.press('Pause');
  const { clipped, texts } = await page.$$eval('#panel [data-name]', (controls) => {
    const help = document.getElementById('help');
    const texts = new Set();
    const clipped = controls.flatMap((control) => {
      for (const type of ['pointerenter', 'pointerover'])
        control.dispatchEvent(new PointerEvent(type, { bubbles: true }));
      texts.add(help.textContent);
      return help.scrollHeight > help.clientHeight || help.getBoundingClientRect().bottom > innerHeight + 0.5
        ? help.textContent
        : [];
    });
    return { clipped, texts: texts.size };
  });
  expect([clipped, texts > 100]).toEqual([[], true]);
  await person.press('Raise');
  expect(await person.barriers()).toEqual([]);
});

test('the last choice holds, though it returns to the present value while an earlier one waits for a step to end', async () => {
  const person = await visit(withoutWebGpu);
  await person.press('Pause');
  await person.rest();
  const chosen = ({ map, material }: App) => [material.colour, material.texture, map.terrain.parameters.edges];
  const before = await person.ask(chosen);
  await person.ask(({ map }) => void map.terrain.inspect(() => new Promise((end) => Object.assign(window, { end }))));
  // Its first three digits are a colour too.
  await person.type('material colour', before[0].slice(1));
  for (const texture of ['sand', before[1]]) await person.select('material texture', texture);
  for (const edges of ['closed', before[2]]) await person.select('edges', edges);
  await person.page.evaluate('end()');
  await person.rest();
  expect(await person.ask(chosen)).toEqual(before);
});
