/** A seeded random walk over the app's actions. `THALWEG_SEED` chooses other walks. */
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { Person, useFolder } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { groundHash, kept, messagesOf, take, withFaults } from '../support/faults.ts';
import { VALLEY } from '../support/studio.ts';
import { audit, randomFrom, walker } from '../support/walk.ts';

const open = useChrome();
const path = useFolder();
const FIRST_SEED = Number(process.env.THALWEG_SEED ?? 1);
const ACTIONS_A_LEG = 10;
/** What the app rightly says to a request that makes no sense, like a planet of 24 cells or a letter in a number. */
const REFUSALS =
  /^A cell size of [\d.]+ m is out of range|^\w+ cannot be "[\d.]*m|^This map has no sea|^That river cannot be|^A lesson keeps its own size|happened repeatedly|back was cancelled/;

async function walk(kind, seed, legs) {
  writeFileSync(path('valley.tif'), await writeGeoTiff(VALLEY.grid, VALLEY.heights));
  const person = await Person.visit(open, async (page) => {
    await withFaults(page);
    if (kind === 'cpu') await page.evaluateOnNewDocument('faults.noAdapter = true');
  });
  const { page } = person;
  page.on('dialog', (dialog) => dialog.accept());
  const client = await page.createCDPSession();
  await client.send('Browser.setDownloadBehavior', { behavior: 'deny', browserContextId: page.browserContext().id });
  // The next job clears an error away, so each is noted as it comes.
  await page.evaluate(() => {
    window.errors = [];
    new MutationObserver((changes) => {
      for (const message of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
        const { textContent } = message.firstChild;
        if (message.matches('.error') || /could not be kept/.test(textContent)) errors.push(textContent);
        // It would lie in the pointer's way.
        message.style.visibility = message.querySelector('.remedy') ? '' : 'hidden';
      }
    }).observe(document.getElementById('messages'), { childList: true });
  });
  const random = randomFrom(seed);
  const lose = () => page.evaluate(`faults.loseIn = ${1 + Math.floor(30 * random.next())}`).then(() => 'lose');
  const files = [path('valley.tif'), resolve('tests/fixtures/version-1.thalweg')];
  const act = walker(person, random, files, kind === 'gpu' ? [[1, lose]] : []);

  const rest = async () => {
    await page.evaluate('faults.loseIn = Infinity');
    for (let calm = 0; calm < 2; ) {
      await person.ask((app) => {
        document.querySelector('dialog')?.close();
        void app.runner.pause();
      });
      await person.until((app) => app.idle || app.runner.running || document.querySelector('dialog'));
      if (await person.ask((app) => app.idle && !app.map)) await take(person, 'Try again');
      // A dialog that closes starts the run again. A needless pause would ask for a frame, and a slow one outlasts the wait.
      await person.ask((app) => app.runner.running && app.runner.pause());
      await new Promise((resolve) => setTimeout(resolve, 100));
      const still = await person.ask(
        (app) => app.map && app.idle && !app.runner.running && !document.querySelector('dialog'),
      );
      calm = still ? calm + 1 : 0;
    }
  };
  for (let leg = 1; leg <= legs; leg++) {
    const done = [];
    for (let count = 0; count < ACTIONS_A_LEG; count++) done.push(await act());
    const story = `Leg ${leg}:\n${done.join('\n')}\n`;
    await rest().catch((error) => expect.fail(`${story}did not come to rest: ${error.message}`));
    const errors = (await page.evaluate('errors.splice(0)')).filter((text) => !REFUSALS.test(text));
    expect.soft([...errors, ...(await person.ask(audit))], story).toEqual([]);
  }

  const ground = await groundHash(person);
  await kept(person);
  await page.reload();
  await kept(person);
  expect(await groundHash(person), 'The ground after a reload').toBe(ground);
  await page.close();
}

test.each([0, 1, 2].map((index) => FIRST_SEED + index))('on the CPU, with seed %i', (seed) => walk('cpu', seed, 30));

test.each([FIRST_SEED])('on the GPU, whose device is lost now and then, with seed %i', (seed) => walk('gpu', seed, 25));

test.each(['Export…', 'Terrace…', 'Resample…'])(
  '%s, pressed while a world is made, opens on that world',
  async (label) => {
    const person = await Person.visit(open, (page) => page.evaluateOnNewDocument(() => delete Navigator.prototype.gpu));
    await person.ask((app, label) => {
      window.old = app.map;
      for (const name of ['Generate', label]) document.querySelector(`[data-name="${name}"] button`).click();
    }, label);
    await person.page.waitForSelector('dialog, #messages .error');
    expect([await messagesOf(person, 'error'), await person.ask((app) => app.map !== old)]).toEqual([[], true]);
    await person.page.close();
  },
);

test('a closed cross-section keeps nothing of a larger map that has gone', async () => {
  writeFileSync(path('valley.tif'), await writeGeoTiff(VALLEY.grid, VALLEY.heights));
  const person = await Person.visit(open, (page) => page.evaluateOnNewDocument(() => delete Navigator.prototype.gpu));
  const { page } = person;
  await person.press('Pause');
  await person.drop(path('valley.tif'));
  await person.until((app, value) => app.map.terrain.grid.width === value && app.idle, VALLEY.grid.width);
  await person.tick('section', true);
  await page.waitForSelector('#section polyline');
  await person.tick('section', false);
  await person.press('Generate');
  await person.until((app) => app.map.terrain.grid.width === 32 && app.idle);
  expect([await person.ask((app) => app.inspector.columns), await page.$('#section polyline')]).toEqual([[], null]);
  await person.tick('section', true);
  await person.until((app) => app.inspector.columns.length === 32);
  await page.close();
});
