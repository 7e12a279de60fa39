import { writeFileSync } from 'node:fs';
import { decode, encode } from 'fast-png';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { readHeightmap } from '../../src/io/formats/read.ts';
import { isLand, isRing, isWater, Person, useFolder } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { largest, mapOf, sameBits } from '../support/maps.ts';

const open = useChrome();
const path = useFolder();
/** A valley that falls to the south along column 40. */
const valley = mapOf(81, 64, 30, (x, y) => 400 + 5 * Math.abs(x - 40) - 2 * y);
const NAME = '<img src=x> valley.tif';

beforeAll(async () => {
  const bytes = await writeGeoTiff(valley.grid, valley.heights);
  writeFileSync(path(NAME), bytes);
  writeFileSync(path('cut.tif'), bytes.subarray(0, bytes.length / 2));
  writeFileSync(path('tiny.tif'), await writeGeoTiff({ ...valley.grid, width: 4, height: 4 }, new Float32Array(16)));
  writeFileSync(
    path('plain.png'),
    encode({
      width: 16,
      height: 16,
      depth: 16,
      channels: 1,
      data: Uint16Array.from({ length: 256 }, (_, i) => (i === 255 ? 65_535 : 250 * i)),
    }),
  );
});

describe('with WebGPU', () => {
  let person;
  const onScreen = (x, y) => person.pixelOf(x, y, valley.heights[y * 81 + x]);

  afterAll(() => person?.page.close());

  test('it opens on a landscape with the rain running', async () => {
    person = await Person.visit(open, undefined, '');
    await person.until(() => /^[1-9].* steps.s/.test(document.getElementById('status').textContent));
    await person.press('Pause');
    expect(await person.text('adapter')).toMatch(/swiftshader.*software/i);
    await expect.poll(() => person.text('ledger'), { timeout: 30_000 }).toMatch(/Rain[1-9].*Drift0 m³.*Drift0 m³/);
    expect((await person.look()).count(isLand)).toBeGreaterThan(20_000);
  });

  test('a dropped file replaces it, and its name stays text', async () => {
    await person.drop(path(NAME));
    await person.until((app) => app.map.terrain.grid.width === 81);
    expect(sameBits(await person.layer('height'), valley.heights)).toBe(true);
    expect(await person.text('subject')).toBe(`${NAME} · 81 × 64 cells of 30 m`);
    await person.tick('slab', true);
    expect((await person.look()).count(isWater)).toBeLessThan(3000);
  });

  test('rain gathers into a stream that cuts its bed, and a slider takes effect while it runs', async () => {
    await person.type('stepsPerSecond', 5000);
    await person.press('Run');
    await person.slide('rainMmPerHour', 0.6);
    await person.until((app) => app.map.terrain.parameters.rainMmPerHour > 900);
    const steps = await person.ask((app) => app.map.terrain.stormSteps);
    await person.until((app, value) => app.map.terrain.stormSteps > value, steps + 300);
    await person.press('Pause');
    const picture = await person.look();
    const [water, height] = [await person.layer('water'), await person.layer('height')];
    expect(water[45 * 81 + 40]).toBeGreaterThan(10 * water[45 * 81 + 10]);
    expect(largest(height, (z, i) => valley.heights[i] - z)).toBeGreaterThan(1);
    const [slope, stream] = [picture.at(await onScreen(10, 20)), picture.at(await onScreen(40, 45))];
    // A film of rain tints the dark forest too, but only the stream hides it.
    expect([slope, stream].map(([red, , blue]) => blue > red && blue > 105)).toEqual([false, true]);
  });

  test('Step runs one step, and Reset terrain restores the file', async () => {
    const steps = await person.ask((app) => app.map.terrain.stormSteps);
    await person.press('Step');
    await person.rest();
    expect(await person.ask((app) => app.map.terrain.stormSteps)).toBe(steps + 1);
    await person.press('Reset terrain');
    await person.until((app) => app.map.terrain.stormSteps === 0);
    expect(sameBits(await person.layer('height'), valley.heights)).toBe(true);
  });

  test.each(['3D', 'Map'])(
    'in the %s view, a drag raises the ground under the pointer and shows a ring',
    async (view) => {
      await person.press('Reset terrain');
      await person.press(view);
      await person.press('Raise');
      await person.type('radiusCells', 5);
      const before = await person.look();
      await person.drag(await onScreen(55, 20), await onScreen(70, 20));
      const after = await person.look();
      const gain = (await person.layer('height')).map((z, i) => z - valley.heights[i]);
      for (const x of [57, 62, 67]) expect(gain[20 * 81 + x]).toBeGreaterThan(0);
      expect(largest(gain, (z, i) => (i % 81 < 45 || i > 81 * 35 ? z : 0))).toBe(0);
      expect([before.count(isRing), after.count(isRing) > 30]).toEqual([0, true]);
      expect(after.count((colour, pixel) => Math.abs(colour[1] - before.at(pixel)[1]) > 6)).toBeGreaterThan(500);
    },
  );

  test('dragging orbits, the wheel zooms and Shift pans', async () => {
    await person.press('Look');
    await person.press('3D');
    const camera = () =>
      person.ask((app) => ({
        eye: [...app.camera.eye],
        target: [...app.camera.target],
        distance: app.camera.distance,
      }));
    const start = await camera();
    await person.drag([300, 200], [380, 220]);
    const orbited = await camera();
    expect([orbited.eye[0] === start.eye[0], orbited.target]).toEqual([false, start.target]);
    await person.page.mouse.wheel({ deltaY: -100 });
    await person.until((app, value) => app.camera.distance < value, 0.8 * start.distance);
    await person.rest();
    const zoomed = await camera();
    await person.page.keyboard.down('Shift');
    await person.drag([300, 200], [380, 200]);
    await person.page.keyboard.up('Shift');
    expect(Math.abs((await camera()).eye[0] - zoomed.eye[0])).toBeGreaterThan(2);
  });

  test.each([
    ['tif', 'img-src-x-valley.tif', 0],
    ['png', 'img-src-x-valley.png', 0.003],
  ])('an export as %s gives the heights on screen', async (format, fileName, toleranceM) => {
    const { name, bytes } = await person.export(path(format), () => person.page.select('[name=format]', format));
    const [saved, height] = [await readHeightmap(bytes), await person.layer('height')];
    expect([name, saved.grid.cellSizeM]).toEqual([fileName, [30, 30]]);
    expect(largest(height, (z, i) => Math.abs(z - saved.heights[i]))).toBeLessThanOrEqual(toleranceM);
  });

  test('with the range locked, a bundle for Unity shows its numbers, and untouched ground keeps its codes', async () => {
    const { page } = person;
    const codesOf = async (folder, choose) => {
      const files = unzipSync((await person.export(path(folder), choose)).bytes);
      expect(Object.keys(files).map((name) => name.split('valley')[1])).toEqual([
        '.raw',
        '.json',
        '_splat.png',
        ...[0, 1, 2].map((index) => `_materials${index}.png`),
        ...['_scatter.csv', '_water-surface.tif', '_flow-map.png', '_splines.json'],
        '.txt',
      ]);
      return [new Uint16Array(files['img-src-x-valley.raw'].buffer), files['img-src-x-valley.txt']];
    };
    let shown;
    const [before, sheet] = await codesOf('before', async () => {
      await page.click('dialog [name=unity]');
      shown = await page.$$eval('dt', (terms) => terms.map((dt) => `${dt.textContent}: ${dt.nextSibling.textContent}`));
      expect(await person.barriers()).toEqual([]);
    });
    expect(strFromU8(sheet)).toContain(shown.join('\n'));
    expect(shown).toContain('Size: 129 × 129 samples');
    expect(await person.text('messages')).not.toContain('129 × 129');
    await person.ask((app) =>
      app.map.terrain.brush({ tool: 'raise', radiusCells: 4, strength: 100, from: [5, 5], seconds: 10 }),
    );
    const [after] = await codesOf('after', async () => {
      await page.click('dialog [name=lock]');
      expect(
        await page.$$eval(
          '.export [type=number]',
          (all) => all.filter((own) => own.scrollWidth > own.clientWidth).length,
        ),
      ).toBe(0);
      expect(await page.$eval('dialog [role=status]', (remarks) => remarks.textContent)).toMatch(/cut flat/);
    });
    // The south comes first, and the hill is in the north.
    expect(after.subarray(0, 129 * 100)).toEqual(before.subarray(0, 129 * 100));
    expect(largest(after, (code, i) => code - before[i])).toBeGreaterThan(1000);
    expect(await person.ask((app) => app.settings.rangeLocked)).toBe(true);
  });

  test('a picture of the view is the canvas as it looks', async () => {
    const { data, width, channels } = decode((await person.export(path('view'), undefined, '[name=view]')).bytes);
    const pixels = Array.from({ length: data.length / channels }, (_, i) => data.subarray(channels * i));
    expect(width).toBe(await person.ask((app) => Math.round(app.camera.free[0] * devicePixelRatio)));
    expect(pixels.filter(isLand).length).toBeGreaterThan(pixels.length / 20);
  });

  test.each([
    ['a truncated file', () => person.choose(path('cut.tif')), /cut\.tif.*(cut|ends|truncated)/],
    ['a map that is too small', () => person.choose(path('tiny.tif')), /4×4.*8 to 8192/],
    ['a size past the limit', () => person.type('width', 9000), /Width cannot be 9000.*8 to 8192/],
    ['a parameter out of range', () => person.type('talusAngleDeg', 120), /Talus angle cannot be 120.*5 to 85/],
  ])('%s gets a message, and the map is untouched', async (_, act, message) => {
    const before = await person.layer('height');
    await act();
    await expect.poll(() => person.text('messages'), { timeout: 30_000 }).toMatch(message);
    expect(sameBits(await person.layer('height'), before)).toBe(true);
    expect(await person.ask((app) => app.map.terrain.parameters.talusAngleDeg)).toBe(42);
  });

  const asked = () =>
    person.page.$$eval('dialog form :is(input, select):enabled', (all) => all.map(({ name }) => name));
  const fill = async (values) => {
    for (const [name, value] of Object.entries(values)) {
      await person.page.click(`dialog [name=${name}]`, { count: 3 });
      await person.page.keyboard.type(String(value));
    }
    await person.keys('Enter');
  };

  test('a PNG with no scale is shown with what was assumed, and asks only for that', async () => {
    await person.choose(path('plain.png'));
    await person.until(() => /no height range/.test(document.querySelector('dialog')?.textContent));
    expect(await asked()).toEqual(['cellSizeM', 'lowM', 'highM']);
    expect(await person.barriers()).toEqual([]);
    await fill({ cellSizeM: 5, lowM: -10, highM: 90 });
    await person.until((app) => app.map.terrain.grid.cellSizeM[0] === 5);
    const height = await person.layer('height');
    expect([height[0], height[255]]).toEqual([-10, 90]);
  });

  test('a RAW file with its sidecar opens unasked, and can be enlarged', async () => {
    writeFileSync(
      path('ramp.r16'),
      Uint16Array.from({ length: 120 }, (_, i) => 65535 * Number(i < 12)),
    );
    const sidecar = { width: 12, height: 10, bbp: 16, rangeM: [5, 25], cellSizeM: [8, 8], rowOrder: 'south-first' };
    writeFileSync(path('ramp.json'), JSON.stringify(sidecar));
    await person.drop(path('ramp.json'), path('ramp.r16'));
    await expect
      .poll(() => person.text('messages'), { timeout: 30_000 })
      .toMatch(/RAW, 16-bit: 12 × 10 cells of 8 m; heights 5 to 25 m/);
    await person.press('Resample…');
    await person.page.waitForSelector('dialog form');
    await fill({ width: 24, detailPercent: 0 });
    await person.until((app) => app.map.terrain.grid.height === 20);
    const height = await person.layer('height');
    expect([height[0], height.at(-1), await person.text('subject')]).toEqual([
      5,
      25,
      'ramp.r16 at 24×20 · 24 × 20 cells of 4 m',
    ]);
  });
});

test('with no WebGPU it says how to get it, and rains on a map with the CPU', async () => {
  const person = await Person.visit(
    open,
    (page) => page.evaluateOnNewDocument(() => delete Navigator.prototype.gpu),
    '',
  );
  expect(await person.text('messages')).toMatch(/WebGPU is not available.*Chrome/);
  expect(await person.text('adapter')).toMatch(/CPU/);
  await person.until((app) => app.map.terrain.stormSteps > 10);
  await person.press('Pause');
  await person.press('Raise');
  await person.drag([300, 300], [340, 320]);
  const picture = await person.look();
  expect(picture.count(isLand)).toBeGreaterThan(20_000);
  expect(picture.count(isRing)).toBeGreaterThan(30);
  const { water, ground, drift } = await person.ask((app) => app.map.terrain.ledger());
  expect([water.standing > 0, ground.raised > 0, drift]).toEqual([true, true, { water: 0, ground: 0 }]);
  await person.page.close();
});
