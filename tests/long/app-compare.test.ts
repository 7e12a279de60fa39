import { expect, test } from 'vitest';
import { REGISTRY } from '../../src/verify/registry.ts';
import { Person } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';

const open = useChrome();
const TAB = '[role="tabpanel"]:not([hidden])';
const SIDE = 72;
let person: Person;
let page;
let mapBefore;

/** Spoils one pass by one unit. Storm's steps use the fused pass, so they stay right. */
function spoilEvaporation() {
  const { createShaderModule } = GPUDevice.prototype;
  GPUDevice.prototype.createShaderModule = function ({ label, code }) {
    const spoilt = code.replace('water -= lost', 'water -= lost - u32(lost > 0u)');
    return createShaderModule.call(this, { label, code: label === 'storm/evaporate' ? spoilt : code });
  };
}

const mapNow = () =>
  person.ask(async (app) => {
    const { terrain } = app.map;
    // Paint goes to the device only when something needs it.
    await terrain.inspect(({ painting }) => painting.send(app.backend));
    const fields = await Promise.all(Object.values(terrain.fields).map((field) => app.backend.read(field)));
    const digests = await Promise.all(fields.map((data) => crypto.subtle.digest('SHA-1', data)));
    return [digests.map((digest) => new Uint32Array(digest).join()), terrain.stormSteps, await terrain.ledger()];
  });
const texts = (selector) => page.$$eval(`${TAB} ${selector}`, (all) => all.map((element) => element.textContent));
const rows = () =>
  page.$$eval(`${TAB} tbody tr`, (all) => all.map(({ cells }) => [...cells].map((cell) => cell.textContent)));
const pictures = () =>
  page.$$eval(`${TAB} canvas`, (all) =>
    all.map((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return [...new Uint32Array(data.buffer)];
    }),
  );
const focused = () => page.evaluate('document.activeElement.textContent');
const keys = async (...names) => {
  for (const name of names) await page.keyboard.press(name);
};
const fill = async (name, text) => {
  await page.click(`${TAB} [name="${name}"]`, { count: 3 });
  await page.keyboard.type(String(text));
};
const outcome = async () => {
  await person.until(() => document.querySelector('.compare-job progress').hidden);
  return page.$eval('.compare-job [role="status"]', (element) => element.textContent);
};
const run = async () => {
  await page.click(`${TAB} [type="submit"]`);
  return outcome();
};
const choose = (title) => page.click(`[role="tab"]::-p-text(${title})`);

test('it opens on one pass of the map, with both results, their difference and the figures in view', async () => {
  const visit = (_, prepare) => open(`#preset=mountains&seed=3&width=${SIDE}`, prepare);
  person = await Person.visit(visit, (page) => page.evaluateOnNewDocument(spoilEvaporation), {
    width: 800,
    height: 600,
  });
  ({ page } = person);
  await person.ask((app) => app.runner.pause().then(() => app.map.terrain.runStorm(20)));
  await person.rest();
  mapBefore = await mapNow();
  await person.press('Compare…');
  await page.waitForSelector('.compare');
  expect(await outcome()).toMatch(/^storm\/advance agrees/);
  expect((await texts('dd')).join('|')).toMatch(/^Agree\|[01]\|1\|.+ ms\|.+ ms$/);
  const [gpu, cpu] = await pictures();
  expect([gpu.length, cpu.length]).toEqual([SIDE ** 2, SIDE ** 2]);
  expect(new Set(gpu).size).toBeGreaterThan(50);
  const overflow = await page.$eval(TAB, (tab) => [
    tab.querySelector('.compare-pictures').getBoundingClientRect().bottom - tab.getBoundingClientRect().bottom,
    tab.scrollWidth - tab.clientWidth,
    tab.closest('dialog').getBoundingClientRect().bottom - innerHeight,
  ]);
  expect(Math.max(...overflow)).toBeLessThanOrEqual(0);
});

test('a window holds the map’s own heights, at the map’s own columns and rows', async () => {
  await page.select(`${TAB} [name="pass"]`, 'drainage/surface');
  await page.select(`${TAB} [name="window"]`, '64');
  expect(await run()).toMatch(/agrees/);
  const [gpu, cpu, difference] = await pictures();
  expect([gpu.length, new Set(difference).size]).toEqual([64 ** 2, 1]);
  expect(gpu).toEqual(cpu);
  await fill('column', 41);
  await fill('row', 57);
  const heightM = (await person.layer('height'))[57 * SIDE + 41];
  const read = (await texts('figcaption span')).map((text) => Number.parseFloat(text.replace(',', '')));
  expect(read.map(Math.fround)).toEqual([heightM, heightM, 0]);
});

test('a shader that is wrong by one unit is shown to differ, in the cells where it does', async () => {
  await page.select(`${TAB} [name="pass"]`, 'storm/evaporate');
  expect(await run()).toMatch(/differs from its twin: error 1, tolerance 0/);
  const [, , differing] = (await rows()).find(([output]) => output === 'water');
  const [, , difference] = await pictures();
  const red = difference.filter((pixel) => (pixel & 255) === 255).length;
  expect(red).toBeGreaterThan(100);
  expect(red.toLocaleString('en')).toBe(differing);
  expect((await texts('figcaption span'))[2]).toBe('9.54e-7 m');
});

test('whole steps are run, and cancelled, from the keyboard', async () => {
  await page.focus('[role="tab"][aria-selected="true"]');
  await keys('ArrowRight', 'Tab', 'Tab', 'Tab', '8', 'Enter');
  expect(await outcome()).toBe('8 steps of Storm: every call is within tolerance.');
  expect((await rows()).map(([name]) => name).join()).toBe(
    'storm/drawdown,storm/flow,storm/advance,storm/slump,1,2,4,8',
  );

  await keys('0', '0', '0', 'Enter');
  await person.until(() => document.querySelector('.compare-job progress').value > 0);
  await keys('Tab', 'Tab', 'Tab');
  expect(await focused()).toBe('Cancel');
  await keys('Enter');
  expect([await outcome(), await focused()]).toEqual(['Cancelled.', 'Compare']);
  await expect.poll(() => page.workers().filter((worker) => worker.url().includes('compare'))).toEqual([]);
});

test.each([
  ['simple', 'simple/tick'],
  ['ages', 'ages/settle'],
])('steps of %s agree', async (model, lastPass) => {
  await page.select(`${TAB} [name="model"]`, model);
  await fill('steps', 1);
  expect(await run()).toMatch(/every call is within tolerance/);
  expect((await rows()).at(-2)).toEqual([lastPass, expect.any(String), expect.any(String), 'Agree']);
});

test('Check all lists every pass, with the wrong one first', async () => {
  await choose('Every pass');
  expect(await run()).toMatch(`1 pass of ${REGISTRY.length} did not match`);
  const [first, ...others] = await rows();
  expect(first).toEqual(['storm/evaporate', '1', '0', expect.stringMatching(/^Differ: cells at .* in the scene/)]);
  expect(others.map((row) => row[3])).toEqual(Array(REGISTRY.length - 1).fill('Agree'));
});

test('Benchmark gives a report to copy', async ({ onTestFinished }) => {
  onTestFinished(() => page.browserContext().clearPermissionOverrides());
  await choose('This machine');
  for (const box of await page.$$(`${TAB} [type="checkbox"]`)) await box.click();
  expect(await run()).toBe('Tick at least one benchmark.');
  await page.click(`${TAB} [name="Storm"]`);
  expect(await run()).toBe('The report is ready.');
  await page
    .browserContext()
    .overridePermissions(new URL(page.url()).origin, ['clipboard-read', 'clipboard-sanitized-write']);
  await page.click('::-p-text(Copy report)');
  await expect.poll(outcome).toBe('The report is on the clipboard.');
  expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(
    /Adapter: .*swiftshader.*Storm, 256×256\n +A step +[\d.]+ copies/is,
  );
});

test('Escape ends the work that is under way, and the map is as it was', async () => {
  await choose('Whole steps');
  await fill('steps', 10_000);
  await keys('Enter');
  await person.until(() => document.querySelector('.compare-job progress').value > 0);
  await keys('Escape');
  await page.waitForSelector('.compare', { hidden: true });
  expect(await mapNow()).toEqual(mapBefore);
  expect(await focused()).toBe('Compare…');
});
