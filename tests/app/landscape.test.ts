/** Materials, names, walking and the time-lapse, as a person uses them. */
import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isWater, useFolder, withoutWebGpu } from '../support/app.ts';
import { useVisits } from '../support/chrome.ts';

const [visit, path] = [useVisits(), useFolder()];
const LINK = '#preset=island&seed=8&width=48&version=2';
const isMagenta = ([red, green, blue]) => red > green + 60 && blue > green + 60;

test('a new material is painted in the rain, the sea reaches the horizon, and one can stand on the paint and fly off', async () => {
  const person = await visit(undefined, LINK);
  await person.press('Add material');
  await person.until((app) => app.material.name === 'Material 1');
  for (const name of ['material colour', 'material secondColour']) await person.type(name, 'ff00ff');
  await person.type('radiusCells', 5);
  await person.press('Paint');
  const middle = await person.pixelOf(24, 26, 500);
  await person.drag(middle, [middle[0] + 30, middle[1]]);
  await person.until((app) => app.map.terrain.cartography.strokes.length > 0 && app.brushing === 0);
  await person.press('Pause');
  await person.type('material name', 'Heather');
  const { at } = await person.look();
  expect([isMagenta(at([middle[0] + 10, middle[1]])), isWater(at([20, 500])), isWater(at([600, 120]))]).toEqual([
    true,
    true,
    true,
  ]);

  const pose = await person.ask((app) => app.camera.pose);
  await person.press('Walk');
  await person.page.mouse.click(middle[0] + 10, middle[1]);
  await person.until((app) => app.camera.clearance > 0);
  const eye = () => person.ask((app) => [...app.camera.eye, app.camera.clearance]);
  const before = await eye();
  await person.keys('KeyW', 'KeyR');
  await person.until((app, clearance) => app.camera.clearance > 1.1 * clearance, before[3]);
  const after = await eye();
  expect(Math.hypot(after[0] - before[0], after[1] - before[1])).toBeGreaterThan(0);
  await person.drag([300, 400], [300, 200]);
  expect((await person.look()).count(isMagenta)).toBeGreaterThan(50_000);
  await person.keys('Escape');
  expect(await person.ask((app) => app.camera.pose)).toEqual(pose);
});

test('rules and names are edited, kept, and printed as text with no label on another', async () => {
  const person = await visit(withoutWebGpu, LINK);
  const { page } = person;
  const NAME = '<b>Tom & "Jo"</b>';
  await person.press('Pause');
  await person.press('Rules…');
  await (await page.waitForSelector('dialog [name="slopeDeg from"]')).click({ count: 3 });
  await page.keyboard.type('5');
  expect(await person.barriers()).toEqual([]);
  await person.keys('Escape');
  await person.until((app) => app.autosave.worked(app.map));

  await page.click('#messages button');
  await person.press('Place names');
  await person.until((app) => app.map.terrain.names.places && !app.busy);
  const [first, second] = [await person.pixelOf(5, 5, 0), await person.pixelOf(24, 3, 0)];
  await page.mouse.click(...first);
  await person.until((app) => app.tools.names.chosen !== undefined);
  await person.type('place name', NAME);
  await person.type('title', `The isle of ${NAME}`);
  await person.drag(first, second);
  await person.until((app) => app.map.terrain.names.places.at(-1).at[0] > 10_000 && app.autosave.upToDate);
  await page.reload();
  await person.until((app) => app.map?.terrain.names.title && app.idle);
  expect(await person.ask((app) => app.material.where[0].slopeDeg)).toEqual([5, null, 12]);
  expect(await person.text('markers')).toContain(NAME);

  const { bytes } = await person.export(path('map'), async () => {
    for (const name of ['height', 'svg']) await (await page.$(`dialog [name=${name}]`)).press('Space');
  });
  await page.goto(`data:image/svg+xml;base64,${bytes.toString('base64')}`);
  const texts = await page.$$eval('text', (all) =>
    all.map((own) => [own.textContent, own.getBoundingClientRect().toJSON()]),
  );
  expect(texts.map(([text]) => text)).toEqual(
    expect.arrayContaining([NAME, `The isle of ${NAME}`, 'N', 'Town', 'Temperate forest']),
  );
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(texts.filter(([, box], i) => texts.slice(0, i).some(([, other]) => meet(box, other)))).toEqual([]);
  expect(await page.$$eval('#labels text, #biomes path, #relief image, #compass', (all) => all.length)).toBeGreaterThan(
    12,
  );
});

test('a time-lapse runs the model, and is a video that plays', async () => {
  const person = await visit(withoutWebGpu, LINK);
  const { page } = person;
  await person.press('Ages');
  await person.press('Pause');
  await person.rest();
  const before = await person.ask((app) => app.map.terrain.agesSteps);
  mkdirSync(path('film'));
  const { bytes } = await person.save('Time-lapse…', path('film'), async () => {
    await (await page.waitForSelector('dialog [name=seconds]')).click({ count: 3 });
    await page.keyboard.type('0.25\n');
  });
  expect(await person.ask((app) => app.map.terrain.agesSteps)).toBe(before + 5);
  const [seconds, colours] = await page.evaluate(
    async (bytes) => {
      const video = Object.assign(document.createElement('video'), {
        muted: true,
        src: URL.createObjectURL(new Blob([Uint8Array.from(bytes)])),
      });
      await video.play();
      await new Promise((resolve) => video.addEventListener('ended', resolve));
      const context = new OffscreenCanvas(32, 32).getContext('2d');
      context.drawImage(video, 0, 0, 32, 32);
      return [video.duration, new Set(new Uint32Array(context.getImageData(0, 0, 32, 32).data.buffer)).size];
    },
    [...bytes],
  );
  expect([seconds, colours > 100]).toEqual([expect.closeTo(0.25, 1), true]);
});
