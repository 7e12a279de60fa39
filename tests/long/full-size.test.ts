/** One person's whole use of a map, in Chrome. `THALWEG_SIZE` chooses its side in place of 8192. */
import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readHeightmap } from '../../src/io/formats/read.ts';
import { Person, useFolder } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { groundHash, kept, messagesOf } from '../support/faults.ts';

const open = useChrome();
const path = useFolder();
const SIDE = Number(process.env.THALWEG_SIZE ?? 8192);
const STORM_STEPS = 8;
const HOURS_MS = 3 * 3_600_000;

test(`${SIDE}² is generated, eroded, sculpted, saved, reloaded and exported`, { timeout: HOURS_MS }, async () => {
  const person = await Person.visit(open);
  const { page } = person;
  page.setDefaultTimeout(0);
  page.on('dialog', (dialog) => dialog.accept());
  console.log(`Adapter: ${await person.ask((app) => app.backend.adapter)}`);
  const until = async (condition, ...args) => {
    const failure = person.until((app) => document.querySelector('#messages .error') || app.device.everLost);
    await Promise.race([person.until(condition, ...args), failure]);
    expect([await messagesOf(person, 'error'), await person.ask((app) => app.device.everLost)]).toEqual([[], false]);
  };
  let peak = 0;
  const stage = async (name, work) => {
    const start = performance.now();
    const result = await work();
    await until((app) => app.idle);
    peak = Math.max(peak, (await person.ask((app) => app.backend.peakGpuBytes)) / SIDE ** 2);
    const seconds = (performance.now() - start) / 1000;
    console.log(`${name}: ${seconds.toFixed(1)} s; peak so far ${peak.toFixed(2)} GPU bytes a cell`);
    return result;
  };
  const isOpen = ({ map }, side) => map?.terrain.grid.width === side && map.recipe.preset === 'continent';

  await person.press('Pause');
  await person.type('width', SIDE);
  await stage('Generate, with rivers drawn', async () => {
    await person.select('preset', 'continent');
    await until(isOpen, SIDE);
  });
  const generated = await groundHash(person);

  await stage(`Erode, ${STORM_STEPS} Storm steps or a few more`, async () => {
    await person.press('Run');
    await until((app, STORM_STEPS) => app.map.terrain.stormSteps >= STORM_STEPS, STORM_STEPS);
    await person.press('Pause');
    await person.rest();
  });
  const eroded = await groundHash(person);

  await stage('Sculpt', async () => {
    await person.press('Raise');
    const [x, y] = await person.ask((app) => app.camera.centre);
    await person.drag([x - 40, y], [x + 40, y + 10]);
  });
  const sculpted = await groundHash(person);
  expect(new Set([generated, eroded, sculpted]).size).toBe(3);
  expect((await person.ask((app) => app.map.terrain.ledger())).drift).toEqual({ water: 0, ground: 0 });

  await stage('Keep on the device', async () => expect(await person.ask((app) => app.autosave.save())).toBe(true));
  mkdirSync(path('project'));
  const project = await stage('Save project', () => person.save('Save project', path('project'), undefined, HOURS_MS));
  console.log(`The project has ${project.bytes.length} bytes.`);
  await kept(person);

  await stage('Reload, with rivers drawn', async () => {
    await page.reload();
    await until(isOpen, SIDE);
  });
  expect(await groundHash(person)).toBe(sculpted);

  const choose = () => page.select('dialog [name=format]', 'tif');
  const { bytes } = await stage('Export a GeoTIFF', () => person.export(path('export'), choose, '#apply', HOURS_MS));
  const { heights } = await readHeightmap(bytes);
  expect(new Uint32Array(await crypto.subtle.digest('SHA-1', heights)).join()).toBe(sculpted);

  // The view's own textures stop growing at 2048², so only a large map is judged.
  if (SIDE === 8192) expect(peak).toBeLessThanOrEqual(64);
});
