import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readHeightmap } from '../../src/io/formats/read.ts';
import { Person, useFolder } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { onSwiftShader, startCli } from '../support/cli.ts';
import { sameBits } from '../support/maps.ts';

const open = useChrome();
const path = useFolder();
let person: Person;
const kept = () => person.until((app) => app.map && app.idle && app.autosave.upToDate);
const groundHash = () =>
  person.ask(async (app) => {
    const { height } = await app.map.terrain.read('height');
    return new Uint32Array(await crypto.subtle.digest('SHA-1', height)).join();
  });

test('a recipe from the panel gives the same world on the command line', async () => {
  person = await Person.visit(open, undefined, '#preset=archipelago&seed=x&width=96&plates=9&sketch=sl_m.');
  person.page.on('dialog', (dialog) => dialog.accept());
  await person.press('Pause');
  mkdirSync(path('recipe'));
  const { name } = await person.save('Save recipe', path('recipe'));
  const args = ['generate', '--recipe', path('recipe', name), '--out', path('world'), '--layers', 'height'];
  const run = await startCli(args, onSwiftShader()).done;
  expect(run.code).toBe(0);
  const { heights } = await readHeightmap(readFileSync(path('world', 'height.tif')));
  expect(sameBits(heights, Float32Array.from(await person.ask((app) => [...app.map.source.heights])))).toBe(true);
});

test('when the browser’s quota runs out, the last good save stands', async () => {
  await person.keys('m', '2', 'Enter');
  await kept();
  const good = await groundHash();
  const [client, { origin }] = [await person.page.createCDPSession(), new URL(person.page.url())];
  await client.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 });
  // For this long, Chrome goes by the room that it last found.
  await new Promise((resolve) => setTimeout(resolve, 35_000));
  await person.keys('Enter');
  await expect.poll(() => person.text('messages'), { timeout: 60_000 }).toMatch(/no room/);
  await client.send('Storage.overrideQuotaForOrigin', { origin });
  await person.page.reload();
  await kept();
  expect(await groundHash()).toBe(good);
});

test('a map of several strips is kept a strip at a time, and comes back whole', async () => {
  const [width, height] = [2048, 1100];
  const rows = Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => (x * y) % 97).join(' '),
  );
  writeFileSync(
    path('wide.asc'),
    `ncols ${width}\nnrows ${height}\nxllcorner 500000\nyllcorner 0\ncellsize 10\n${rows.join('\n')}`,
  );
  await person.press('Map');
  await person.drop(path('wide.asc'));
  await person.until((app, width) => app.map.terrain.grid.width === width, width);
  await kept();
  const written = await person.ask(async (app) => {
    const [names, { put }] = [[], IDBObjectStore.prototype];
    IDBObjectStore.prototype.put = function (value, key) {
      names.push(key?.[1]);
      return put.call(this, value, key);
    };
    await app.map.terrain.brush({ tool: 'raise', from: [900, 700], radiusCells: 30, strength: 50, seconds: 1 });
    await app.autosave.save();
    return names.filter((name) => /\d/.test(name)).sort();
  });
  expect(written).toEqual(['ground/1', 'soil/1']);
  const before = await groundHash();
  await person.page.reload();
  await kept();
  expect(await groundHash()).toBe(before);
});
