import { expect, test } from 'vitest';
import { EXPERIMENTS } from '../../src/lessons/experiments.ts';
import { SIMPLE_RULES } from '../../src/lessons/rules.ts';
import { isWater, Person } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { largest, sameBits } from '../support/maps.ts';

const open = useChrome();
let person: Person;
let own;

test('a first visit gets a hint, and a planet opens as a globe that can be turned and pointed at', async () => {
  const prepare = async (page) => {
    await page.setViewport({ ...page.viewport(), width: 800, height: 600 });
    await page.evaluateOnNewDocument(() => localStorage.clear());
  };
  person = await Person.visit(open, prepare, '#preset=planet&width=64');
  const { page } = person;
  expect(await page.$eval('#welcome', ({ hidden }) => hidden)).toBe(false);
  await person.press('Pause');
  expect(await page.$eval('#welcome', ({ hidden }) => hidden)).toBe(true);
  await person.drag([200, 280], [300, 280]);
  const [x, y] = (await person.ask((app) => app.camera.toCell(app.camera.target))).map(Math.round);
  expect(x).toBeLessThan(28);
  await page.mouse.move(...(await person.pixelOf(x + 6, y - 4, 0)));
  await expect.poll(() => person.text('cursor'), { timeout: 30_000 }).toContain(`Cell ${x + 6}, ${y - 4} `);
  const picture = await person.look();
  expect([picture.count(isWater) > 10_000, Math.max(...picture.at([20, 110])) < 40]).toEqual([true, true]);
  own = await person.layer('height');
});

test.each(Object.entries(EXPERIMENTS))('the experiment "%s" asks, runs and resets', async (name, experiment) => {
  const { page } = person;
  await person.press(experiment.title);
  await person.until((app, name) => app.map.lesson === name && !app.busy, name);
  const card = await person.text('lesson');
  for (const text of [experiment.question, ...SIMPLE_RULES, 'no flood or erosion forecast'])
    expect(card).toContain(text);
  expect(page.url()).toMatch(`#lesson=${name}`);
  const [height, water] = [await person.layer('height'), await person.layer('water')];
  const { heights } = experiment.landscape();
  expect(largest(height, (z, i) => Math.abs(z - heights[i]))).toBeLessThan(1e-4);

  await person.press('Run');
  await person.until((app) => app.map.terrain.simpleTicks > 8);
  await person.press('Pause');
  expect(sameBits(await person.layer('water'), water)).toBe(false);
  const { drift, water: totals } = await person.ask((app) => app.map.terrain.ledger());
  expect([drift, totals.rain > 0, totals.evaporated > 0]).toEqual([{ water: 0, ground: 0 }, true, true]);
  await person.press('Reset terrain');
  await person.until((app) => app.map.terrain.simpleTicks === 0 && !app.busy);
  expect([sameBits(await person.layer('height'), height), sameBits(await person.layer('water'), water)]).toEqual([
    true,
    true,
  ]);
});

test('a lesson has no barriers, fits a narrow window, and gives the person’s own map back', async () => {
  const { page } = person;
  expect(await person.barriers()).toEqual([]);
  await page.setViewport({ ...page.viewport(), width: 380, height: 700 });
  const outside = (all) => all.filter((each) => each.getBoundingClientRect().right > innerWidth).map(({ id }) => id);
  expect(await page.$$eval('#hud > *, #toolbar, #section, #side', outside)).toEqual([]);
  await page.click('#leave');
  await person.until((app) => app.map.recipe && !app.busy);
  expect(sameBits(await person.layer('height'), own)).toBe(true);
  expect(await person.ask((app) => [app.process.name, app.camera.projection])).toEqual(['storm', 'globe']);
  await page.close();
});

test('a link opens a lesson with no WebGPU too, and a wrong name is told', async () => {
  const prepare = (page) => page.evaluateOnNewDocument(() => delete Navigator.prototype.gpu);
  person = await Person.visit(open, prepare, '#lesson=lake');
  expect(await person.text('status')).toMatch(/Starting|Paused · tick 0/);
  expect(isWater((await person.look()).at(await person.pixelOf(55.5, 33, 0)))).toBe(true);
  await person.page.evaluate('location.hash = "lesson=toString"');
  await expect.poll(() => person.text('messages')).toMatch(/no lesson "toString".*ridge, lake/);
  await person.page.close();
});
