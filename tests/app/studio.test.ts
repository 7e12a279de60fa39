import { writeFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { isRing, useFolder } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { largest, sameBits } from '../support/maps.ts';
import { indexOf, VALLEY, visitValley, WIDTH } from '../support/studio.ts';

const open = useChrome();
const path = useFolder();
let person;
let page;
const at = (x, y) => person.pixelOf(x, y, 0);
/** The picture can lag behind; the ground must not. */
const settled = () => person.until('thalweg.pending === 0');
const gains = async () => (await settled()) && (await person.layer('height')).map((z, i) => z - VALLEY.heights[i]);
const untouched = async () => (await settled()) && sameBits(await person.layer('height'), VALLEY.heights);
const coat = (name) => page.evaluate(`[...thalweg.map.terrain.state.history.painting.coat('${name}')]`);
const drift = () => page.evaluate('thalweg.map.terrain.ledger().then(({ drift }) => drift)');
const undo = async () => {
  await person.press('Undo');
  await settled();
};
/** The map is fitted anew in the frame after what lies around it changes size. */
const refitted = async () => {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  await person.rest();
};
const dialogFor = async (label) => {
  await person.press(label);
  await page.waitForSelector('dialog');
};

beforeAll(async () => {
  person = await visitValley(open, path);
  page = person.page;
  // White in its west half.
  const data = Uint8Array.from({ length: 3 * 64 * 64 }, (_, i) => (Math.floor(i / 3) % 64 < 32 ? 255 : 0));
  writeFileSync(path('half.png'), encode({ width: 64, height: 64, channels: 3, data }));
  await person.type('radiusCells', 6);
});

// A run that a failed test left going would starve every other page.
afterEach(() => page.evaluate('thalweg.runner.running && thalweg.runner.pause()'));

describe('sculpting', () => {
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
    await person.until('thalweg.map.terrain.stormSteps > 15');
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
    await person.until(`thalweg.map.terrain.state.history.painting.coat('mask')[${indexOf(21, 30)}] === 1`);
    await page.mouse.up();
    await person.press('Raise');
    await person.drag(await at(10, 30), await at(40, 30));
    const gain = await gains();
    expect([gain[indexOf(20, 30)], gain[indexOf(32, 30)] > 0]).toEqual([0, true]);
    await undo();
    await undo();
    expect(largest(await coat('mask'))).toBe(0);
  });

  test('strokes that a slow device has yet to draw keep their tools and their order', async () => {
    await page.evaluate('void thalweg.undo.strokes.add(() => new Promise((resolve) => (window.catchUp = resolve)))');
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
    expect(await coat('mask')).toEqual([...VALLEY.heights].map((z) => Number(z >= 450)));

    await dialogFor('Fill a field…');
    await person.select('fill field', 'hardness');
    await person.select('fill source', 'slope');
    await person.type('fill lowDeg', 8);
    await page.click('#apply');
    await settled();
    const hardness = await coat('hardness');
    expect([hardness[indexOf(20, 30)], hardness[indexOf(40, 30)]]).toEqual([2, 0]);

    await dialogFor('Fill a field…');
    await person.select('fill field', 'rainfall');
    await person.select('fill source', 'picture');
    await person.choose(path('half.png'), 'Choose a picture…');
    await page.waitForSelector('dialog ::-p-text(half.png)');
    await page.click('#apply');
    await settled();
    const rainfall = await coat('rainfall');
    expect([rainfall[indexOf(20, 30)], rainfall[indexOf(60, 30)]]).toEqual([2, 1]);
    await person.keys('Control+z', 'Control+z', 'Control+z');
    await settled();
  });

  test('Stamp presses a shape, or a file that can be turned', async () => {
    await person.press('Stamp');
    await person.type('stamp heightM', 100);
    await page.mouse.click(...(await at(20, 20)));
    expect(largest(await gains())).toBeGreaterThan(60);
    await undo();
    await person.choose(path('half.png'), 'Stamp from a file…');
    await person.until('thalweg.stamps.settings.shape === "your file"');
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

  test('Undo says when it has no room', async () => {
    expect(await person.text('undo-memory')).toMatch(/^0 actions to undo, in \d+\.\d MB/);
    await page.evaluate('thalweg.map.terrain.journal.budgetBytes = 1000');
    await person.press('Step');
    await expect.poll(() => person.text('messages'), { timeout: 30_000 }).toMatch(/Storm.*too large for Undo/);
    await person.type('undoMegabytes', 64);
    expect(await page.evaluate('thalweg.map.terrain.journal.budgetBytes')).toBe(2 ** 26);
    await person.press('Reset terrain');
    await page.click('#messages button');
  });
});

describe('the keyboard', () => {
  const cursor = () => page.evaluate('thalweg.hover');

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
    expect(await page.evaluate('thalweg.brush.tool')).toBe('lower');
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
    expect([await page.evaluate('thalweg.rivers.courses.length'), await untouched()]).toEqual([1, false]);
    await person.keys('Control+z');
    expect([await untouched(), await page.evaluate('thalweg.rivers.courses.length')]).toEqual([true, 0]);
    await person.tick('rivers', false);
  });

  test('it draws a section, and moves the camera', async () => {
    await person.press('Section line');
    await person.keys('m', 'Enter', 'Shift+ArrowUp', 'ArrowRight', 'Enter', 'ArrowRight');
    const [from, to] = await page.evaluate('thalweg.inspector.line');
    expect([to[0] - from[0], to[1] - from[1]]).toEqual([1, -5]);
    const camera = () => page.evaluate('[thalweg.camera.distance, thalweg.camera.target[0]]');
    const before = await camera();
    await person.keys('=', 'd');
    const after = await camera();
    expect([after[0] < before[0], after[1] > before[1]]).toEqual([true, true]);
    await person.keys('Home');
  });

  test('? lists the keys, and the focus comes back', async () => {
    await person.keys('?');
    expect(await page.$eval('dialog', ({ textContent }) => textContent)).toMatch(
      /five cells with Shift.*Undo and redo/,
    );
    expect(await person.barriers()).toEqual([]);
    await person.keys('Escape');
    await person.until('document.activeElement.id === "map"');
  });
});

describe('inspection', () => {
  const layers = async () => ({
    height: await person.layer('height'),
    water: await person.layer('water'),
    sediment: await person.layer('sediment'),
  });

  test('the totals follow a run', async () => {
    await person.tick('totals', true);
    // A software driver takes longer to paint the section than to run Storm.
    await person.tick('section', false);
    await person.type('rainMmPerHour', 900);
    await person.type('stepsPerSecond', 5000);
    await person.press('Run');
    await person.until('thalweg.map.terrain.stormSteps > 300 && thalweg.totals.samples.length > 2');
    await person.press('Pause');
    await person.rest();
    await person.until('thalweg.totals.samples.at(-1).step === thalweg.map.terrain.stormSteps');
    const { water, ground } = await page.evaluate('thalweg.map.terrain.ledger()');
    const samples = await page.evaluate('thalweg.totals.samples');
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
    const groundM = await page.evaluate('thalweg.inspector.reading.groundM');
    expect([Math.fround(groundM), value('Ground')]).toEqual([height[index], Number(groundM.toFixed(3))]);
    expect([value('Water'), value('Sediment')]).toEqual(
      [water, sediment].map((own) => Number(own[index].toPrecision(4))),
    );
    expect(Math.min(value('Water'), value('Sediment'), value('Speed'))).toBeGreaterThan(0);
    const cells = await page.evaluate(
      `thalweg.map.terrain.withDrainage((own) => own.read('accumulation')).then((own) => own.accumulation[${index}])`,
    );
    expect(value('Catchment')).toBe(Number(((cells * 900) / 1e6).toPrecision(3)));
  });

  test('so does the cross-section, along a row or a drawn line', async () => {
    const { height, water } = await layers();
    const columns = async () => (await person.rest()) ?? page.evaluate('thalweg.inspector.columns');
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
    // The line under the map is shorter with this tool, and the map is fitted anew.
    // A refit in the middle of a drag moves its target, so it is then aimed again.
    const ends = async () => {
      await refitted();
      await person.drag(await at(20, 10), await at(60, 30));
      const drawn = await columns();
      return `${drawn[0].cell} ${drawn.at(-1).cell}`;
    };
    await expect.poll(ends, { timeout: 20_000 }).toBe('20,10 60,30');
    const line = await columns();
    expect([line.length, line[0].cell]).toEqual([41, [20, 10]]);
    for (const { cell, groundM, waterM } of [...row, ...line])
      expect([groundM, waterM].map(Math.fround)).toEqual([height[indexOf(...cell)], water[indexOf(...cell)]]);
  });

  test('axe-core finds nothing serious with every folder and plot open', async () => {
    await page.$$eval('.lil-closed', (folders) => folders.map(({ classList }) => classList.remove('lil-closed')));
    await page.click('#readout summary');
    expect(await person.barriers()).toEqual([]);
    for (const target of ['#readout summary', '#section .closer', '#totals .closer']) await page.click(target);
  });
});

describe('the view', () => {
  const colours = async (...cells) => {
    const picture = await person.look();
    return Promise.all(cells.map(async (cell) => picture.at(await at(...cell))));
  };
  const brightness = ([red, green, blue]) => red + green + blue;

  test('the map has bands, contours and a true scale bar', async () => {
    await refitted();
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
    const frames = await page.evaluate('thalweg.display.frames');
    await page.mouse.move(300, 300, { steps: 5 });
    await page.waitForSelector('#cursor:not([hidden])');
    await person.rest();
    expect(await page.evaluate('thalweg.display.frames')).toBe(frames);
  });
});
