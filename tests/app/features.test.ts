/** One use of each large feature, from a first visit with the rain running. The long tests go through each in full. */
import { describe, expect, test } from 'vitest';
import { isWater, withoutWebGpu } from '../support/app.ts';
import { useVisits } from '../support/chrome.ts';
import { groundHash, kept, told, withFaults } from '../support/faults.ts';

const visit = useVisits();
const drift = (person) => person.ask((app) => app.map.terrain.ledger().then(({ drift }) => drift));
const NO_DRIFT = { water: 0, ground: 0 };

test('Generate makes the world that the panel describes, whatever the river tool is set to', async () => {
  const person = await visit();
  const { recipe } = await person.ask((app) => ({ recipe: app.map.recipe }));
  await person.type('maxCutPercent', 50);
  await person.type('meandersPercent', 0);
  await person.press('Meanders');
  await told(person, /no bends to cut/);
  await person.type('width', 48);
  await person.type('height', 40);
  await person.press('Generate');
  await person.until((app) => app.map.terrain.grid.width === 48 && !app.busy);
  expect(await person.ask((app) => app.map.recipe)).toEqual({ ...recipe, width: 48, height: 40 });
  expect(await person.text('subject')).toMatch(/48 × 40/);
  expect(person.page.url()).toMatch(/width=48&height=40/);
});

describe.each([
  ['WebGPU', undefined],
  ['the CPU', withoutWebGpu],
])('with %s', (_, prepare) => {
  test('Ages takes over the run and carves, under an overlay that has a legend', async () => {
    const person = await visit(prepare);
    await person.press('Ages');
    await person.select('overlay', 'rainfall');
    await person.until((app) => app.map.terrain.agesSteps > 2 && app.runner.running);
    await person.press('Pause');
    const rainfall = await person.look();
    expect(await person.text('legend')).toMatch(/Rain, mm/);
    await expect.poll(() => person.text('readout'), { timeout: 30_000 }).toMatch(/Cut[1-9].*Uplifted[1-9].*Drift0 m³/s);
    await person.select('overlay', 'temperature');
    const warmth = await person.look();
    expect(warmth.count((colour, pixel) => Math.abs(colour[0] - rainfall.at(pixel)[0]) > 12)).toBeGreaterThan(5000);
    // The sea keeps its own colour, so that the coast shows.
    const sea = await person.pixelOf(2, 16, 0);
    expect(isWater(warmth.at(sea))).toBe(true);
    expect(Math.hypot(...warmth.at(sea).map((level, i) => level - rainfall.at(sea)[i]))).toBeLessThan(8);
  });

  test('Glaciers whiten the peaks, Undo takes the ice away, and Rockfall leaves debris', async () => {
    const person = await visit(prepare, '#preset=island&seed=8&width=64');
    const most = (name) =>
      person.ask(async (app, name) => (await app.map.terrain.read(name))[name].reduce((a, b) => Math.max(a, b)), name);
    const white = async () => (await person.look()).count((colour) => Math.min(...colour.slice(0, 3)) > 175);
    await person.press('Pause');
    const before = await white();
    await person.press('Glaciers');
    await person.press('Run');
    await person.until((app) => app.map.terrain.clock.glacierSteps > 3);
    await person.press('Pause');
    expect(await white()).toBeGreaterThan(before + 300);
    expect(await most('ice')).toBeGreaterThan(30);
    await person.press('Undo');
    await expect.poll(() => most('ice')).toBe(0);
    await person.press('Rockfall');
    await person.type('screeAngleDeg', 15);
    await person.press('Step');
    await expect.poll(() => most('debris'), { timeout: 30_000 }).toBeGreaterThan(1);
    expect(await drift(person)).toEqual(NO_DRIFT);
  });
});

test('a planet opens as a globe that can be turned and pointed at, and Compare agrees on it', async () => {
  const person = await visit(undefined, '#preset=planet&width=64');
  const { page } = person;
  await person.drag([200, 280], [300, 280]);
  await person.press('Pause');
  const [x, y] = (await person.ask((app) => app.camera.toCell(app.camera.target))).map(Math.round);
  expect(x).toBeLessThan(29);
  await page.mouse.move(...(await person.pixelOf(x + 6, y - 4, 0)));
  await expect.poll(() => person.text('cursor'), { timeout: 30_000 }).toContain(`Cell ${x + 6}, ${y - 4} `);
  expect((await person.look()).count(isWater)).toBeGreaterThan(10_000);

  const status = () => page.$eval('.compare-job [role="status"]', ({ textContent }) => textContent);
  await person.press('Compare…');
  await page.waitForSelector('.compare');
  await expect.poll(status, { timeout: 60_000 }).toMatch(/^storm\/advance agrees/);
  await page.select('.compare [name="pass"]', 'ages/incise');
  await page.click('[role="tabpanel"]:not([hidden]) [type="submit"]');
  await expect.poll(status, { timeout: 60_000 }).toMatch(/^ages\/incise agrees/);
});

test('a device that is lost in a run is restarted, with the map as it was kept', async () => {
  const person = await visit(withFaults);
  await person.keys('m', '2', 'Enter');
  await person.press('Pause');
  await kept(person);
  const ground = await groundHash(person);
  await person.ask((app) => {
    app.autosave.consider = () => {};
  });
  await person.press('Run');
  await person.page.evaluate('faults.loseIn = 6');
  expect((await told(person, /has restarted/)).at(-1)).toMatch(/lost.*checkpoint of \d+ seconds? ago/);
  await person.rest();
  expect([await groundHash(person), await drift(person)]).toEqual([ground, NO_DRIFT]);
});

test('a lesson runs, and Inspect, Catchment and the ledger agree about its lake', async () => {
  const person = await visit(withoutWebGpu);
  await person.press('A lake with no way out');
  await person.until((app) => app.map.lesson && app.idle);
  expect(await person.text('ledger')).toMatch(/At the start[1-9]/);
  await person.press('Run');
  await person.until((app) => app.map.terrain.simpleTicks > 60);
  await person.press('Pause');
  const lake = await person.pixelOf(55, 32, 0);
  await person.press('Catchment');
  await person.page.mouse.click(...lake);
  await expect.poll(() => person.text('legend'), { timeout: 30_000 }).toMatch(/Volume/);
  const [, area, volume] = (await person.text('legend')).match(/Area([\d.,]+).*Volume([\d.]+)/);
  const water = await person.layer('water');
  const heights = await person.layer('height');
  const inHollow = (i) => i % 96 < 59 && i % 96 > 40 && heights[i] < 6.3;
  expect(Number(volume) / water.reduce((sum, depth, i) => sum + (inHollow(i) ? depth : 0), 0)).toBeCloseTo(1, 1);
  await person.press('Inspect');
  await person.page.mouse.move(...lake);
  await expect.poll(() => person.text('cursor'), { timeout: 30_000 }).toContain(`Catchment ${area}`);
  expect(await drift(person)).toEqual(NO_DRIFT);
});
