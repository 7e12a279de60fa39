import { expect, test } from 'vitest';
import type { Person } from '../support/app.ts';
import { useFolder } from '../support/app.ts';
import { indexOf, useValley, VALLEY } from '../support/studio.ts';

const path = useFolder();
let person: Person;
let page;
const { at } = useValley(path, async (visitor) => {
  person = visitor;
  page = person.page;
  await person.type('rainMmPerHour', 900);
  await person.ask((app) => app.map.terrain.runStorm(400));
});
const colours = async (...cells) => {
  const picture = await person.look();
  return Promise.all(cells.map(async (cell) => picture.at(await at(...cell))));
};
const brightness = ([red, green, blue]) => red + green + blue;

test('the map has bands, contours and a true scale bar', async () => {
  await person.rest();
  expect(await person.text('legend')).toMatch(/Height, m.*Contours every \d+ m/);
  const [text, pixels] = await page.$eval('#scale', (bar) => [bar.textContent, bar.getBoundingClientRect().width]);
  const [[west], [east]] = [await at(0, 0), await at(1, 0)];
  expect(pixels).toBeCloseTo((Number.parseFloat(text) / 30) * (east - west), 1);
  const lined = await person.look();
  await person.tick('contours', false);
  const plain = await person.look();
  expect(lined.count((colour, pixel) => brightness(plain.at(pixel)) - brightness(colour) > 40)).toBeGreaterThan(3000);
});

test.each([
  ['slope', /Slope, °/, [20, 30], [40, 30]],
  ['depth', /Water depth, m/, [40, 40], [5, 40]],
  ['speed', /Water speed, m\/s/, [2, 40], [40, 40]],
  ['sediment', /Sediment/, [40, 40], [2, 40]],
  ['change', /lost and gained/, [40, 30], [3, 30]],
])('the %s overlay follows its legend', async (overlay, legend, dark, light) => {
  await person.select('overlay', overlay);
  const [darker, lighter] = (await colours(dark, light)).map(brightness);
  expect(darker).toBeLessThan(lighter - 15);
  expect(await person.text('legend')).toMatch(legend);
});

test('the wipe shows the ground as it was, up to a line that is dragged', async () => {
  await person.select('overlay', 'none');
  const wet = async () => (await colours([40, 40])).map(([red, , blue]) => blue > red)[0];
  await person.tick('wipe', true);
  await person.type('wipePercent', 30);
  expect(await wet()).toBe(true);
  const { x, width } = await (await page.$('#wipe')).boundingBox();
  await person.drag([x + width / 2, 300], [(await at(60, 0))[0], 300]);
  expect(await wet()).toBe(false);
  await person.tick('wipe', false);
});

test('the sun and the sea move live, and when nothing changes nothing is drawn', async () => {
  await person.press('3D');
  const sides = async () => {
    const picture = await person.look();
    const pixels = await Promise.all([20, 60].map((x) => person.pixelOf(x, 30, VALLEY.heights[indexOf(x, 30)])));
    return pixels.map(picture.at);
  };
  const [west, east] = (await sides()).map(brightness);
  await person.type('sunAzimuthDeg', 90);
  const [westAfter, eastAfter] = (await sides()).map(brightness);
  expect([westAfter > west, eastAfter < east]).toEqual([true, true]);
  await person.type('seaLevelM', 470);
  await person.tick('sea', true);
  expect((await sides()).map(([red, , blue]) => blue > red)).toEqual([true, true]);
  const frames = await person.ask((app) => app.display.frames);
  await page.mouse.move(300, 300, { steps: 5 });
  await page.waitForSelector('#cursor:not([hidden])');
  await person.rest();
  expect(await person.ask((app) => app.display.frames)).toBe(frames);
});
