/** The device is destroyed in the middle of each kind of work. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { Person, useFolder } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { onSwiftShader, startCli } from '../support/cli.ts';
import { groundHash, kept, messagesOf, noAutosave, take, told, withFaults } from '../support/faults.ts';
import { VALLEY, visitValley } from '../support/studio.ts';

const open = useChrome();
const path = useFolder();
const RESTORED =
  /^The GPU device was lost\. Thalweg has restarted it\. The map is back from its checkpoint of \d+ \w+ ago/;
let person: Person;
const run = (code) => person.page.evaluate(code);
const sculpt = async () => {
  await person.keys('m', '2', 'Enter');
  await person.rest();
};
/** Sculpts and saves, and gives the ground as it is saved. */
const checkpoint = async () => {
  await sculpt();
  expect(await person.ask((app) => app.autosave.save())).toBe(true);
  return groundHash(person);
};
const backAt = async (ground, pattern = RESTORED) => {
  const messages = await told(person, /has restarted/);
  await person.rest();
  expect(messages.filter((text) => /GPU/.test(text))).toEqual([expect.stringMatching(pattern)]);
  expect([await messagesOf(person, 'error'), await person.ask((app) => app.runner.running)]).toEqual([[], false]);
  expect(await groundHash(person)).toBe(ground);
  expect(await person.ask((app) => app.map.terrain.ledger().then(({ drift }) => drift))).toEqual({
    water: 0,
    ground: 0,
  });
};

describe('the app', () => {
  beforeAll(async () => {
    person = await visitValley(open, path, withFaults);
    person.page.on('dialog', (dialog) => dialog.accept());
    await kept(person);
    await noAutosave(person);
  });
  afterEach(() =>
    person.ask((app) => {
      app.device.lostAt = [];
      document.getElementById('messages').replaceChildren();
    }),
  );

  test('in a stroke, with the settings as they were at the loss', async () => {
    const ground = await checkpoint();
    await person.type('talusAngleDeg', 33);
    await person.select('overlay', 'slope');
    const { mouse } = person.page;
    await mouse.move(...(await person.pixelOf(30, 20, 400)));
    await mouse.down();
    await person.until((app) => app.map.terrain.undoHistory.actions.undo.length > 1);
    await run('faults.loseIn = 2');
    await backAt(ground, /checkpoint of .* Redo does the steps since then again/);
    expect(await person.page.$eval('[data-name="Redo"] button', (button) => button.ariaDisabled)).toBe('false');
    await mouse.move(...(await person.pixelOf(50, 20, 400)));
    await mouse.up();
    const state = await person.ask((app) => [
      app.map.terrain.parameters.talusAngleDeg,
      app.settings.overlay,
      app.tool.label,
    ]);
    expect(state).toEqual([33, 'slope', 'Raise']);
    await person.select('overlay', 'none');
    const { count } = await person.look();
    expect(count(([red, green, blue]) => green > blue + 20 && red > 40)).toBeGreaterThan(5000);
  });

  test('in a run', async () => {
    const ground = await checkpoint();
    await person.press('Run');
    await person.until((app) => app.map.terrain.stormSteps > 3);
    await run('faults.loseIn = 2');
    await backAt(ground);
  });

  test('in a generation, which is not tried again unasked', async () => {
    const ground = await checkpoint();
    await run('faults.loseIn = 12');
    await person.press('Generate');
    await backAt(ground, /Only its water is lost/);
  });

  test('in a save, which leaves the last good one', async () => {
    const ground = await checkpoint();
    const stored = () => person.ask((app) => app.autosave.store.then((store) => store.list()));
    const before = await stored();
    await sculpt();
    expect(
      await person.ask((app) => {
        faults.loseIn = 1;
        return app.autosave.save();
      }),
    ).toBe(false);
    await backAt(ground);
    expect(await stored()).toEqual(before);
    await checkpoint();
    expect((await stored()).map(({ id }) => id)).toEqual(before.map(({ id }) => id));
  });

  test('in saving a project, which writes no file', async () => {
    const ground = await checkpoint();
    await run(
      `window.files = 0; URL.createObjectURL = ((real) => (blob) => (files++, real(blob)))(URL.createObjectURL)`,
    );
    await run(`faults.loseIn = 1; document.querySelector('[data-name="Save project"] button').click()`);
    await backAt(ground);
    expect(await run('files')).toBe(0);
  });

  test('under a dialog, which closes', async () => {
    const ground = await checkpoint();
    await person.press('Terrace…');
    await person.page.waitForSelector('dialog');
    await run('faults.lose()');
    await backAt(ground);
    expect(await person.page.$('dialog')).toBe(null);
  });

  test('in a lesson, whose map and the person’s own both come back', async () => {
    const own = await checkpoint();
    await person.press('A dam silts up');
    await person.until((app) => app.map.lesson);
    const lesson = await checkpoint();
    await run('faults.lose()');
    await backAt(lesson, /The experiment is back .* Your own map is as it was kept \d+ \w+ ago/);
    expect(await person.ask((app) => [app.map.lesson, app.process.name])).toEqual(['dam', 'simple']);
    await person.page.click('#leave');
    await person.until((app) => !app.map.lesson && app.idle);
    expect([await groundHash(person), await person.ask((app) => app.process.name)]).toEqual([own, 'storm']);
  });

  test('with a full disk, from the save that the disk refused', async () => {
    await checkpoint();
    await run(() => {
      window.put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = () => {
        throw new DOMException('The disk is full.', 'QuotaExceededError');
      };
    });
    await sculpt();
    expect(await person.ask((app) => app.autosave.save())).toBe(false);
    const ground = await groundHash(person);
    await run('faults.lose()');
    await backAt(ground);
    await run('void (IDBObjectStore.prototype.put = put)');
    expect(await person.ask((app) => app.autosave.save())).toBe(true);
  });

  test('with no new device to be had, until there is one', async () => {
    const ground = await checkpoint();
    await run('faults.noAdapter = true; faults.lose()');
    const [text] = await told(person, /no new one/);
    expect(text).toMatch(/Your map is kept on this device, as it was \d+ \w+ ago/);
    await person.press('Generate');
    expect(await told(person, /no new one/)).toEqual([text]);
    await run('faults.noAdapter = false');
    await take(person, 'Try again');
    await backAt(ground);
  });

  test('again while the map is coming back, after which it asks', async () => {
    const ground = await checkpoint();
    const devices = await run('faults.devices');
    await run('faults.lose()');
    await person.until((_, devices) => {
      if (faults.devices > devices) faults.loseIn = 1;
      return faults.devices > devices;
    }, devices);
    await told(person, /repeatedly/);
    expect(await person.ask((app) => [faults.devices, app.map])).toEqual([devices + 1, null]);
    await take(person, 'Try again');
    await backAt(ground);
    await run('faults.lose()');
    await told(person, /repeatedly/);
    await take(person, 'Make a small world');
    await person.until((app) => app.map?.recipe && app.idle);
    await person.press('Kept maps…');
    await person.page.waitForSelector('.kept li');
    await person.page.click('.kept button::-p-text(Open)');
    await person.rest();
    expect(await groundHash(person)).toBe(ground);
  });
});

test('with no storage, a map comes back as it was opened, and later from a checkpoint in memory', async () => {
  await person?.page.close();
  person = await Person.visit(open, async (page) => {
    await withFaults(page);
    await page.evaluateOnNewDocument(() => {
      IDBFactory.prototype.open = () => {
        throw new DOMException('Storage is turned off.', 'SecurityError');
      };
    });
  });
  await noAutosave(person);
  await person.press('Pause');
  await person.drop(path('valley.tif'));
  await person.until((app, value) => app.map.terrain.grid.width === value, VALLEY.grid.width);
  const opened = await groundHash(person);
  await sculpt();
  await run('faults.lose()');
  await backAt(opened, /had no checkpoint yet, so it is back as it was opened/);
  await sculpt();
  expect(await person.ask((app) => app.autosave.save())).toBe(false);
  const ground = await groundHash(person);
  await run(`document.getElementById('messages').replaceChildren(); faults.lose()`);
  await backAt(ground);
  await person.page.close();
});

test('before there is a map, nothing is loaded again unasked', async () => {
  const page = await open('#width=32', async (page) => {
    await withFaults(page);
    await page.evaluateOnNewDocument('faults.loseIn = 3');
  });
  person = new Person(page);
  expect(await told(person, /no map yet/)).toHaveLength(1);
  await page.waitForSelector('#starting', { hidden: true });
  expect(await person.ask((app) => [app.map, app.runner.running, location.hash])).toEqual([null, false, '#width=32']);
  await page.close();
});

describe('the command line', () => {
  beforeAll(async () => {
    writeFileSync(path('valley.tif'), await writeGeoTiff(VALLEY.grid, VALLEY.heights));
    const dawn = pathToFileURL(createRequire(import.meta.url).resolve('webgpu'));
    writeFileSync(
      path('lose.mjs'),
      `import { globals } from '${dawn}';
      const [{ requestDevice }, { submit }] = [globals.GPUAdapter.prototype, globals.GPUQueue.prototype];
      let [device, count] = [undefined, 0];
      globals.GPUAdapter.prototype.requestDevice = async function (...all) {
        return (device = await requestDevice.apply(this, all));
      };
      globals.GPUQueue.prototype.submit = function (commands) {
        if (++count === Number(process.env.LOSE_AT)) device.destroy();
        submit.call(this, commands);
      };
      if (!process.env.LOSE_AT) process.on('exit', () => console.error('Submissions:', count));`,
    );
  });

  test.each([
    ['generate', '--size', 32],
    ['erode', 'valley.tif', '--steps', 40, '--layers', 'height,project'],
    ['drain', 'valley.tif'],
    ['rivers', 'valley.tif', '--sea-level', 350],
  ])('%s fails in one line, and leaves the earlier files', async (command, ...rest) => {
    const out = path(command);
    mkdirSync(out);
    const args = [command, ...rest.map((one) => (one === 'valley.tif' ? path(one) : one)), '--out', out];
    const faulty = { ...onSwiftShader(), NODE_OPTIONS: `--import ${pathToFileURL(path('lose.mjs'))}` };
    const start = (env) => startCli(args, { ...faulty, ...env }).done;
    const whole = await start({});
    expect(whole.code).toBe(0);
    const files = () => readdirSync(out).map((name) => [name, readFileSync(path(command, name), 'latin1')]);
    const [before, count] = [files(), Number(whole.stderr.match(/Submissions: (\d+)/)[1])];
    for (const share of [0, 0.4, 0.8]) {
      const { code, stdout, stderr } = await start({ LOSE_AT: `${1 + Math.floor(share * count)}` });
      const lines = stderr.trim().split('\n');
      expect([code, stdout, lines.filter((line) => !/^Adapter|%$/.test(line))]).toEqual([
        1,
        '',
        [expect.stringMatching(/^error: The GPU device was lost\b.* No file was changed\./)],
      ]);
      expect(files()).toEqual(before);
    }
  });
});
