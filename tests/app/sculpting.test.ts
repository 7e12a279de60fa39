import { writeFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import type { Person } from '../support/app.ts';
import { useFolder } from '../support/app.ts';
import { largest, sameBits } from '../support/maps.ts';
import { indexOf, useValley, VALLEY, WIDTH } from '../support/studio.ts';

const path = useFolder();
let person: Person;
let page;
const { at, settled, gains, untouched } = useValley(path, async (visitor) => {
  person = visitor;
  page = person.page;
  // White in its west half.
  const data = Uint8Array.from({ length: 3 * 64 * 64 }, (_, i) => (Math.floor(i / 3) % 64 < 32 ? 255 : 0));
  writeFileSync(path('half.png'), encode({ width: 64, height: 64, channels: 3, data }));
  await person.type('radiusCells', 6);
});
const paintLayer = (name) => person.ask((app, name) => [...app.map.terrain.state.painting.paintLayer(name)], name);
const drift = () => person.ask((app) => app.map.terrain.ledger().then(({ drift }) => drift));
const undo = async () => {
  await person.press('Undo');
  await settled();
};
const dialogFor = async (label) => {
  await person.press(label);
  await page.waitForSelector('dialog');
};

test.each([
  ['Raise', (gain) => gain[indexOf(40, 30)] > 0],
  ['Lower', (gain) => gain[indexOf(40, 30)] < 0],
  ['Smooth', (gain) => gain[indexOf(40, 30)] > 0 && Math.abs(gain[indexOf(48, 30)]) < 0.05],
  ['Flatten', (gain) => gain[indexOf(40, 30)] > 0 && gain[indexOf(50, 30)] < 0],
  ['Roughen', (gain) => largest(gain) > 0.1 && largest(gain, (z) => -z) > 0.1],
  ['Erode here', (gain) => largest(gain, (z) => -z) > 0.1],
])('a drag with %s does its work there alone; Undo and Redo are exact', async (tool, worked) => {
  await person.press(tool);
  await person.drag(await at(35, 30), await at(50, 30));
  const gain = await gains();
  expect(worked(gain)).toBe(true);
  expect(largest(gain, (z, i) => (Math.abs(Math.floor(i / WIDTH) - 30) > 6 ? Math.abs(z) : 0))).toBe(0);
  await undo();
  expect(await untouched()).toBe(true);
  await person.press('Redo');
  expect(sameBits(await gains(), gain)).toBe(true);
  await undo();
});

test('Gentle, Medium and Strong set the strength', async () => {
  const strengths = [];
  for (const label of ['Gentle', 'Medium', 'Strong']) {
    await person.press(label);
    strengths.push(await page.$eval('[data-name="strength"] input', ({ value }) => Number(value)));
  }
  expect(strengths).toEqual([12, 40, 90]);
});

test('a finger draws, and a pen draws as hard as it is pressed', async () => {
  await person.press('Raise');
  const client = await page.createCDPSession();
  // The events carry their own times, so both strokes last equally long.
  for (const [row, force] of [
    [12, 0.2],
    [32, 0.8],
  ]) {
    const [x, y] = await at(20, row);
    const pen = { x, y, pointerType: 'pen', force, button: 'left', clickCount: 1, timestamp: Date.now() / 1000 + 1 };
    await client.send('Input.dispatchMouseEvent', { ...pen, type: 'mousePressed' });
    await client.send('Input.dispatchMouseEvent', { ...pen, type: 'mouseReleased' });
    await settled();
  }
  await page.touchscreen.touchStart(...(await at(55, 40)));
  await page.touchscreen.touchMove(...(await at(70, 40)));
  await page.touchscreen.touchEnd();
  const gain = await gains();
  expect(gain[indexOf(20, 32)] / gain[indexOf(20, 12)]).toBeCloseTo(4, 1);
  expect([57, 62, 68].map((x) => gain[indexOf(x, 40)] > 0)).toEqual([true, true, true]);
  await person.keys('Control+z', 'Control+z', 'Control+z');
  expect(await untouched()).toBe(true);
});

test('Rain pours once, a Spring lasts, and a run is undone bit for bit', async () => {
  await person.tick('raining', false);
  await person.press('Rain');
  await page.mouse.click(...(await at(20, 20)));
  await settled();
  expect((await person.layer('water'))[indexOf(20, 20)]).toBeGreaterThan(0);
  await undo();
  await person.press('Spring');
  await page.mouse.click(...(await at(60, 20)));
  await page.waitForSelector('#markers .spring');
  await person.press('Run');
  await person.until((app) => app.map.terrain.stormSteps > 15);
  await person.press('Pause');
  expect((await person.layer('water'))[indexOf(60, 20)]).toBeGreaterThan(0.01);
  expect(await untouched()).toBe(false);
  await undo();
  expect([await untouched(), largest(await person.layer('water'))]).toEqual([true, 0]);
  await undo();
  await page.waitForSelector('#markers .spring', { hidden: true });
  await person.tick('raining', true);
});

test('a painted mask keeps a brush off', async () => {
  await person.press('Mask');
  await page.mouse.move(...(await at(20, 30)));
  await page.mouse.down();
  await person.until((app, value) => app.map.terrain.state.painting.paintLayer('mask')[value] === 1, indexOf(21, 30));
  await page.mouse.up();
  await person.press('Raise');
  await person.drag(await at(10, 30), await at(40, 30));
  const gain = await gains();
  expect([gain[indexOf(20, 30)], gain[indexOf(32, 30)] > 0]).toEqual([0, true]);
  await undo();
  await undo();
  expect(largest(await paintLayer('mask'))).toBe(0);
});

test('strokes that a slow device has yet to draw keep their tools and their order', async () => {
  await person.ask((app) => void app.strokes.add(() => new Promise((resolve) => (window.catchUp = resolve))));
  for (const [tool, row] of [
    ['Raise', 15],
    ['Lower', 45],
    ['Raise', 30],
  ]) {
    await person.press(tool);
    await person.drag(await at(20, row), await at(30, row));
  }
  await person.keys('Control+z');
  await page.evaluate('catchUp()');
  const gain = await gains();
  expect([15, 45, 30].map((row) => Math.sign(gain[indexOf(25, row)]))).toEqual([1, -1, 0]);
  await person.keys('Control+z', 'Control+z');
  expect(await untouched()).toBe(true);
});

test('a field is filled from a range of height, a range of slope or a picture', async () => {
  await dialogFor('Fill a field…');
  await person.type('fill lowM', 450);
  await person.type('fill fadePercent', 0);
  expect(await person.barriers()).toEqual([]);
  await page.click('#apply');
  await settled();
  expect(await paintLayer('mask')).toEqual([...VALLEY.heights].map((z) => Number(z >= 450)));

  await dialogFor('Fill a field…');
  await person.select('fill field', 'hardness');
  await person.select('fill source', 'slope');
  await person.type('fill lowDeg', 8);
  await page.click('#apply');
  await settled();
  const hardness = await paintLayer('hardness');
  expect([hardness[indexOf(20, 30)], hardness[indexOf(40, 30)]]).toEqual([2, 0]);

  await dialogFor('Fill a field…');
  await person.select('fill field', 'rainfall');
  await person.select('fill source', 'picture');
  await person.choose(path('half.png'), 'Choose a picture…');
  await page.waitForSelector('dialog ::-p-text(half.png)');
  await page.click('#apply');
  await settled();
  const rainfall = await paintLayer('rainfall');
  expect([rainfall[indexOf(20, 30)], rainfall[indexOf(60, 30)]]).toEqual([2, 1]);
  await person.keys('Control+z', 'Control+z', 'Control+z');
  await settled();
});

test('Stamp presses a shape, or a file that can be turned', async () => {
  await person.press('Stamp');
  await person.type('stamp heightM', 100);
  await page.mouse.click(...(await at(20, 20)));
  expect(largest(await gains())).toBeCloseTo(100, 1);
  await undo();
  await person.choose(path('half.png'), 'Stamp from a file…');
  await person.until((app) => app.tools.stamp.settings.shape === 'your file');
  await person.type('stamp turnDeg', 90);
  await page.mouse.click(...(await at(40, 40)));
  const gain = await gains();
  expect([gain[indexOf(40, 38)], gain[indexOf(40, 42)]]).toEqual([100, 0]);
  await undo();
});

test('the whole map is terraced, or put through a curve', async () => {
  await dialogFor('Terrace…');
  await person.type('count', 4);
  await person.type('sharpnessPercent', 100);
  await page.click('#apply');
  await settled();
  const heights = await person.layer('height');
  const level = heights.filter((z, i) => i % WIDTH > 0 && Math.abs(z - heights[i - 1]) < 1);
  expect(level.length / heights.length).toBeGreaterThan(0.65);
  await undo();
  await dialogFor('Height curve…');
  await person.press('Straight');
  await person.type('Highest', 150);
  await page.click('#apply');
  const gain = await gains();
  expect(gain[0]).toBeCloseTo((600 - 274) / 2, 1);
  expect(gain[indexOf(40, 40)]).toBeCloseTo(0, 2);
  await undo();
  expect([await untouched(), await drift()]).toEqual([true, { water: 0, ground: 0 }]);
});

test('Storm keeps to a window that a click places, until it is given all of the map', async () => {
  await person.press('Storm window');
  await person.type('windowCells', 20);
  await page.mouse.click(...(await at(60, 20)));
  await page.waitForSelector('#markers .window');
  const wetAfterStep = async () => {
    await person.press('Step');
    await settled();
    const water = await person.layer('water');
    await undo();
    return [51, 49].map((x) => water[indexOf(x, 20)] > 0);
  };
  expect(await wetAfterStep()).toEqual([true, false]);
  await person.press('All of the map');
  await page.waitForSelector('#markers .window', { hidden: true });
  expect(await wetAfterStep()).toEqual([true, true]);
});

test('a run that the cache has no room for is undone all the same', async () => {
  expect(await person.text('undo-memory')).toMatch(/to undo/);
  await person.ask((app) => {
    app.map.terrain.undoBytes = 1000;
  });
  const steps = () => person.ask((app) => app.map.terrain.stormSteps);
  const before = await steps();
  await person.press('Step');
  await person.rest();
  await person.press('Undo');
  await person.rest();
  expect(await steps()).toBeLessThanOrEqual(before);
  await person.type('undoMegabytes', 64);
  expect(await person.ask((app) => app.map.terrain.undoBytes)).toBe(2 ** 26);
  await person.press('Reset terrain');
});
