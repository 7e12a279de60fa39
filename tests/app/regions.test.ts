import { expect, test } from 'vitest';
import { withoutWebGpu } from '../support/app.ts';
import { useVisits } from '../support/chrome.ts';

const visit = useVisits();

test('a box is dragged and opened, and then one by the keys, and Parent leads back after a reload', async () => {
  const person = await visit(withoutWebGpu, '#preset=island&seed=8&width=48&version=2');
  const { page } = person;
  page.on('dialog', (dialog) => dialog.accept());
  await page.click('#messages button');
  const depthIs = (count) =>
    person.until((app, count) => (app.map?.terrain.grid.surroundings?.trail.length ?? 0) === count && app.idle, count);
  const open = async (count) => {
    await (await page.waitForSelector('dialog [name=side]')).click({ count: 3 });
    await page.keyboard.type('40\n');
    await depthIs(count);
  };
  await person.press('Region');
  await person.drag(await person.pixelOf(12, 16, 0), await person.pixelOf(31, 25, 0));
  await open(1);
  const [grid, cellM] = [await person.ask((app) => app.map.terrain.grid), 20_000 / 48];
  expect([grid.width, grid.height, ...grid.georeference.origin]).toEqual([
    40,
    20,
    expect.closeTo(12 * cellM),
    expect.closeTo(32 * cellM),
  ]);

  await person.press('Region');
  await person.keys('m', 'Enter', 'Shift+ArrowLeft', 'Shift+ArrowUp', 'Enter');
  await open(2);
  await person.until((app) => app.autosave.upToDate);
  await page.reload();
  await depthIs(2);
  for (const count of [1, 0]) {
    await person.press('Parent');
    await depthIs(count);
  }
  expect(await person.ask((app) => app.map.name)).toBe('island, seed 8');
});

test('Export builds tiles into a folder, and takes up those that are there', async () => {
  const person = await visit(withoutWebGpu, '#preset=island&seed=8&width=48&version=2');
  const { page } = person;
  await person.press('Pause');
  await page.evaluate('window.showDirectoryPicker = () => navigator.storage.getDirectory()');
  for (const told of [/Built 16 tiles/, /Built 0 tiles.*16 were there/]) {
    await person.press('Export…');
    await (await page.waitForSelector('dialog [name=size]')).select('16384');
    expect(await page.$eval('dialog dl', (list) => list.textContent)).toMatch(/16384 × 16384 samples.*4 × 4 of 4096/);
    // Its heights would take a processor many minutes.
    await page.$$eval('dialog [name=height]:checked, dialog [name=rivers]:not(:checked)', (boxes) =>
      boxes.map((box) => box.click()),
    );
    await page.click('dialog #apply');
    await expect.poll(() => person.text('messages'), { timeout: 60_000 }).toMatch(told);
  }
  const rivers = await page.evaluate(async () => {
    const file = await (await (await navigator.storage.getDirectory()).getFileHandle('rivers_x1_y1.geojson')).getFile();
    return JSON.parse(await file.text()).features.length;
  });
  expect(rivers).toBeGreaterThan(0);
});
