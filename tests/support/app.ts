import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decode } from 'fast-png';
import type { MouseButton } from 'puppeteer';
import { afterAll, vi } from 'vitest';
import type { Layer } from '../../src/engine/layers.ts';
import { Driver } from './driver.ts';

/** A software driver takes long over every pixel, so the map is drawn coarsely until a test looks at it. */
const GLANCE = 0.25;

export function useFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'thalweg-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (...names) => join(folder, ...names);
}

/** A page with no shaders to compile opens far sooner. */
export const withoutWebGpu = (page) => page.evaluateOnNewDocument(() => delete Navigator.prototype.gpu);

/** Uses the app as a person would, with real pointer and key events. */
export class Person extends Driver {
  /** A small world opens far sooner than the usual one. */
  static async visit(open, prepare?, link = '#width=32') {
    const page = await open(link, async (page) => {
      await page.setViewport({ width: 960, height: 640, deviceScaleFactor: GLANCE });
      await prepare?.(page);
    });
    const person = new Person(page);
    await person.until((app) => app.display.frames > 0 && (app.runner.running || app.map?.lesson));
    return person;
  }

  /** Waits until the paused app has nothing left to do. */
  async rest() {
    await this.ask((app) => app.map.terrain.ledger());
    // The map is fitted anew in the frame in which what lies around it changes size. A hidden page has no frames.
    await this.page.evaluate(
      'document.hidden || new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))',
    );
    await this.until((app) => app.idle);
  }

  /** Opens the folder that holds a control, and scrolls to it. */
  async reach(name, part) {
    const selector = `[data-name="${name}"] ${part}`;
    await this.page.$eval(selector, (element) => {
      while (element.closest('.lil-closed')) element.closest('.lil-closed').classList.remove('lil-closed');
      element.scrollIntoView({ block: 'center' });
    });
    return this.page.$(selector);
  }

  async press(label) {
    await (await this.reach(label, 'button')).click();
  }

  async type(name, text) {
    await (await this.reach(name, 'input:not([type=color])')).click({ count: 3 });
    await this.page.keyboard.type(String(text));
    await this.page.keyboard.press('Enter');
  }

  async select(name, choice) {
    await (await this.reach(name, 'select')).select(choice);
  }

  async tick(name, on) {
    const box = await this.reach(name, 'input');
    if ((await box.evaluate((input) => input.checked)) !== on) await box.click();
  }

  async slide(name, share) {
    const box = await (await this.reach(name, '.lil-slider')).boundingBox();
    await this.drag([box.x + box.width / 2, box.y + 8], [box.x + box.width * share, box.y + 8]);
  }

  async drag(from, to, button: MouseButton = 'left') {
    const { mouse } = this.page;
    await mouse.move(...from);
    await mouse.down({ button });
    await mouse.move(...to, { steps: 8 });
    await mouse.up({ button });
  }

  /** Each may be a chord, such as `Shift+Tab`. */
  async keys(...chords) {
    const { keyboard } = this.page;
    for (const chord of chords) {
      const keys = chord.split('+');
      for (const key of keys) await keyboard.down(key);
      for (const key of keys.reverse()) await keyboard.up(key);
    }
  }

  /** What axe-core finds serious or critical in the page as it is. */
  async barriers() {
    if (!(await this.page.evaluate('window.axe !== undefined')))
      await this.page.addScriptTag({ path: createRequire(import.meta.url).resolve('axe-core/axe.min.js') });
    const { violations } = await this.page.evaluate('axe.run({ resultTypes: ["violations"] })');
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`);
  }

  async choose(path, label = 'Open…') {
    const [chooser] = await Promise.all([this.page.waitForFileChooser(), this.press(label)]);
    await chooser.accept([path]);
  }

  async drop(...files) {
    const client = await this.page.createCDPSession();
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await client.send('Input.dispatchDragEvent', { type, x: 300, y: 200, data });
  }

  async save(label, folder, confirm?, waitMs = 60_000) {
    const client = await this.page.createCDPSession();
    await client.send('Browser.setDownloadBehavior', {
      behavior: 'allow',
      downloadPath: folder,
      browserContextId: this.page.browserContext().id,
    });
    await this.press(label);
    await confirm?.();
    const name = await vi.waitUntil(() => readdirSync(folder).find((file) => !/crdownload|^\./.test(file)), waitMs);
    return { name, bytes: readFileSync(join(folder, name)) };
  }

  /** `choose` fills the dialog in, and `button` ends it. */
  export(folder, choose, button = '#apply', waitMs?) {
    mkdirSync(folder);
    return this.save(
      'Export…',
      folder,
      async () => {
        await this.page.waitForSelector('dialog .export');
        await choose?.();
        await this.page.click(`dialog ${button}`);
      },
      waitMs,
    );
  }

  text(id) {
    return this.page.$eval(`#${id}`, (element) => element.textContent);
  }

  async layer(name: Layer) {
    const values = await this.ask(async (app, name) => [...(await app.map.terrain.read(name))[name]], name);
    return Float32Array.from(values, (value) => value ?? NaN);
  }

  /** Where a cell at a height is on screen. */
  pixelOf(x, y, heightM) {
    return this.ask((app, x, y, heightM) => app.camera.project([x, y], app.zOf(heightM)), x, y, heightM);
  }

  async look() {
    const { page } = this;
    await this.rest();
    await page.setViewport({ ...page.viewport(), deviceScaleFactor: 1 });
    await this.ask((app) => app.display.request());
    await this.rest();
    const { data, width, channels } = decode(await page.screenshot({ optimizeForSpeed: true }));
    await page.setViewport({ ...page.viewport(), deviceScaleFactor: GLANCE });
    const at = ([x, y]) => [...data.subarray(channels * (Math.round(y) * width + Math.round(x))).subarray(0, 3)];
    /** How many pixels left of the panel pass a test. */
    const count = (passes) => {
      let found = 0;
      for (let y = 90; y < data.length / channels / width; y++) {
        for (let x = 0; x < width - 340; x++) found += Number(passes(at([x, y]), [x, y]));
      }
      return found;
    };
    return { at, count };
  }
}

export const isWater = ([red, green, blue]) => blue > red + 25 && blue > 100 && green > red;
export const isLand = ([red, green, blue]) => green > blue + 20 && red > 40;
export const isRing = ([red, green, blue]) => red > 240 && green > 190 && green < 225 && blue < 100;
