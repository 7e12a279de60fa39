import { expect, test } from 'vitest';
import type { Person } from '../support/app.ts';
import { useFolder } from '../support/app.ts';
import { largest } from '../support/maps.ts';
import { indexOf, useValley, WIDTH } from '../support/studio.ts';

const path = useFolder();
let person: Person;
let page;
const { at } = useValley(path, async (visitor) => {
  person = visitor;
  page = person.page;
});
const layers = async () => ({
  height: await person.layer('height'),
  water: await person.layer('water'),
  sediment: await person.layer('sediment'),
});

test('the totals follow a run', async () => {
  await person.tick('totals', true);
  await person.type('rainMmPerHour', 900);
  await person.type('stepsPerSecond', 5000);
  await person.press('Run');
  await person.until((app) => app.map.terrain.stormSteps > 300 && app.totals.samples.length > 2);
  await person.press('Pause');
  await person.rest();
  await person.until((app) => app.totals.samples.at(-1).step === app.map.terrain.stormSteps);
  const { water, ground } = await person.ask((app) => app.map.terrain.ledger());
  const samples = await person.ask((app) => app.totals.samples);
  expect(samples.at(-1)).toMatchObject({
    water: water.standing,
    sediment: ground.suspended,
    waterLeft: water.left,
    groundLeft: ground.left,
  });
  expect(await page.$eval('#totals polyline', ({ points }) => points.length)).toBe(samples.length);
});

test('the readout equals the map’s data', async () => {
  await person.press('Inspect');
  await person.rest();
  await page.mouse.move(...(await at(40, 20)));
  await expect.poll(() => person.text('cursor'), { timeout: 30_000 }).toMatch(/^Cell 40, 20 .*Biome \w/);
  const shown = await person.text('cursor');
  const value = (label) => Number(shown.match(`${label} ([\\d.,]+)`)[1].replaceAll(',', ''));
  const { height, water, sediment } = await layers();
  const index = indexOf(40, 20);
  // The readout is finer than the layer's floats, so the two may round apart.
  const groundM = await person.ask((app) => app.inspector.reading.groundM);
  expect([Math.fround(groundM), value('Ground')]).toEqual([height[index], Number(groundM.toFixed(3))]);
  expect([value('Water'), value('Sediment')]).toEqual(
    [water, sediment].map((own) => Number(own[index].toPrecision(4))),
  );
  expect(Math.min(value('Water'), value('Sediment'), value('Speed'))).toBeGreaterThan(0);
  const cells = await person.ask(
    (app, index) =>
      app.map.terrain.products.withDrainage((own) => own.read('accumulation')).then((own) => own.accumulation[index]),
    index,
  );
  expect(value('Catchment')).toBe(Number(((cells * 900) / 1e6).toPrecision(3)));
});

test('so does the cross-section, along a row or a drawn line', async () => {
  const { height, water } = await layers();
  const columns = async () => (await person.rest()) ?? person.ask((app) => app.inspector.columns);
  await person.tick('section', true);
  await page.focus('#row');
  await person.keys('End', 'Home', 'ArrowRight', 'ArrowRight');
  const row = await columns();
  expect(row.map(({ cell }) => cell)).toEqual(Array.from({ length: WIDTH }, (_, x) => [x, 2]));
  // The picture too: its heights are the ground's, to a scale.
  const drawn = await page.$eval('#section polygon.soil', ({ points }) => [...points].map(({ y }) => y));
  const scale = (drawn[40] - drawn[0]) / (row[40].groundM - row[0].groundM);
  expect(
    largest(row, ({ groundM }, x) => Math.abs(drawn[0] + scale * (groundM - row[0].groundM) - drawn[x])),
  ).toBeLessThan(0.15);

  await person.press('Section line');
  await person.rest();
  await person.drag(await at(20, 10), await at(60, 30));
  const line = await columns();
  expect([line.length, line[0].cell, line.at(-1).cell]).toEqual([41, [20, 10], [60, 30]]);
  for (const { cell, groundM, waterM } of [...row, ...line])
    expect([groundM, waterM].map(Math.fround)).toEqual([height[indexOf(...cell)], water[indexOf(...cell)]]);
});

test('axe-core finds nothing serious with every folder and plot open', async () => {
  await page.$$eval('.lil-closed', (folders) => folders.map(({ classList }) => classList.remove('lil-closed')));
  await page.click('#readout summary');
  expect(await person.barriers()).toEqual([]);
  for (const plot of ['#section', '#totals']) {
    await page.click(`${plot} .closer`);
    await page.waitForSelector(plot, { hidden: true });
  }
});
