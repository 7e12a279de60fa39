import { writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { isRing, isWater, Person, useFolder } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { largest, mapOf } from '../support/maps.ts';

const open = useChrome();
const path = useFolder();
/** A valley that falls to the south along column 40, through a lake around row 16. */
const valley = mapOf(
  81,
  64,
  30,
  (x, y) => 400 + 5 * Math.abs(x - 40) - 2 * y - Math.max(70 - 8 * Math.hypot(x - 40, y - 16), 0),
);
const brightness = ([red, green, blue]) => red + green + blue;

beforeAll(async () => writeFileSync(path('valley.tif'), await writeGeoTiff(valley.grid, valley.heights)));

describe.each(['WebGPU', 'the CPU'])('with %s', (backend) => {
  let person;
  const onScreen = (x, y) => person.pixelOf(x, y, 0);
  const colours = async (...cells) => {
    const picture = await person.look();
    return Promise.all(cells.map(async (cell) => picture.at(await onScreen(...cell))));
  };

  test('Ages shows the rivers and lakes of the ground', async () => {
    const prepare = (page) => backend === 'WebGPU' || page.evaluateOnNewDocument(() => delete Navigator.prototype.gpu);
    person = await Person.visit(open, prepare);
    await person.press('Pause');
    await person.drop(path('valley.tif'));
    await person.until((app) => app.map.terrain.grid.width === 81);
    if (backend === 'WebGPU') await person.press('Map');
    else await person.page.click('#messages button');
    await person.tick('bands', false);
    await person.tick('contours', false);
    await person.press('Storm');
    await person.tick('rivers', false);
    expect((await colours([40, 16], [40, 45])).map(isWater)).toEqual([false, false]);
    await person.press('Ages');
    expect((await colours([40, 16], [40, 45], [38, 45.5])).map(isWater)).toEqual([true, true, false]);
  });

  test('each overlay has a legend, and colours the ground by it', async () => {
    await person.select('overlay', 'drainage');
    const [ridge, slope, river] = (await colours([2, 45], [34, 45], [40, 45])).map(brightness);
    expect([ridge < slope, slope < river]).toEqual([true, true]);
    expect(await person.text('legend')).toMatch(/Discharge, m³/);
    await person.select('overlay', 'lakes');
    const [lake, land] = await colours([40, 16], [20.5, 45.5]);
    expect([lake[2] > lake[0] + 50, brightness(land) > 500]).toEqual([true, true]);
    expect(await person.text('legend')).toMatch(/Lake with an outlet.*Closed lake/);
    await person.select('overlay', 'basins');
    await person.rest();
    expect(await person.text('legend')).toMatch(/one outlet/);
    await person.select('overlay', 'none');
    expect(await person.text('legend')).not.toMatch(/one outlet/);
  });

  test('a click beside the river snaps to it, and shows the whole catchment', async () => {
    const [inside, outside] = await colours([20.5, 30.5], [20.5, 55.5]);
    await person.press('Catchment');
    await person.page.mouse.click(...(await onScreen(41, 40)));
    await expect.poll(() => person.text('legend'), { timeout: 60_000 }).toMatch(/Area2\.\d+ km².*column 40, row 40/);
    const after = await colours([20.5, 30.5], [20.5, 55.5]);
    expect([after[0], brightness(after[1]) < 0.8 * brightness(outside)]).toEqual([inside, true]);
    expect((await person.look()).count(isRing)).toBeGreaterThan(20);
    await person.page.mouse.click(...(await onScreen(40, 16)));
    await expect.poll(() => person.text('legend'), { timeout: 60_000 }).toMatch(/Lake.*Level35\d\.\d m.*Volume/);
    await person.press('Look');
  });

  test('a dam makes a lake without being asked', async () => {
    expect((await colours([42, 39.5])).map(isWater)).toEqual([false]);
    await person.press('Raise');
    await person.type('radiusCells', 6);
    await person.type('strength', 100);
    await person.page.mouse.move(...(await onScreen(40, 48)));
    await person.page.mouse.down();
    await person.until((app) => app.map.terrain.ledger().then(({ ground }) => ground.raised > 1e7));
    await person.page.mouse.up();
    await person.press('Look');
    expect((await colours([41.5, 41.5])).map(isWater)).toEqual([true]);
  });

  test('the Uplift brush shows its field, and Ages raises the land there', async () => {
    await person.press('Reset terrain');
    await person.type('incisionMmPerYear', 0);
    await person.press('Uplift');
    const [before] = await colours([30, 54.5]);
    await person.page.mouse.move(...(await onScreen(30, 55)));
    await person.page.mouse.down();
    await person.until((app) =>
      Promise.resolve(app.map.terrain.state.painting.texels).then((paint) => paint[4 * (55 * 81 + 30)] > 2.5),
    );
    await person.page.mouse.up();
    await person.page.mouse.move(5, 100);
    const [after] = await colours([30, 54.5]);
    expect(await person.text('legend')).toMatch(/Uplift, mm/);
    expect(after[1]).toBeLessThan(before[1] - 60);
    await person.press('Step');
    await person.until((app) => app.map.terrain.agesSteps === 1);
    const gain = (await person.layer('height')).map((z, i) => z - valley.heights[i]);
    expect(gain[55 * 81 + 30]).toBeGreaterThan(3 * gain[55 * 81 + 50]);
    await person.press('Look');
  });

  test('Run and a slider carve it, and the ledger balances', async () => {
    await person.press('Run');
    await person.slide('incisionMmPerYear', 0.3);
    await person.until((app) => app.map.terrain.ledger().then(({ ground }) => ground.incised > 1e8));
    await person.press('Pause');
    await expect
      .poll(() => person.text('readout'), { timeout: 30_000 })
      .toMatch(/Paused.*(thousand|million) years.*Cut[1-9].*Uplifted[1-9].*Drift0 m³/s);
  });

  test('Fill rivers starts Storm with a full lake', async () => {
    await person.press('Reset terrain');
    await person.press('Fill rivers');
    await person.until((app) => app.map.terrain.ledger().then(({ water }) => water.flooded > 0));
    expect(await person.ask((app) => app.process.name)).toBe('storm');
    expect(largest(await person.layer('water'))).toBeGreaterThan(40);
    expect((await colours([40, 16])).map(isWater)).toEqual([true]);
    await person.page.close();
  });
});
