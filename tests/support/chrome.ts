import puppeteer from 'puppeteer';
import { afterAll, afterEach, beforeAll, expect, inject, onTestFinished } from 'vitest';
import { Person } from './app.ts';

/** Connects the calling file to the shared Chrome. Any console error, or request to another origin, fails its test. */
export function useChrome() {
  let browser;
  const contexts = [];
  const faults = [];
  beforeAll(async () => {
    browser = await puppeteer.connect({ browserWSEndpoint: inject('browser'), protocolTimeout: 3_600_000 });
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(async () => {
    for (const context of contexts) await context.close();
    await browser.disconnect();
  });
  // Each page has a window and a store of its own, unless it is opened beside another.
  return async (path, prepare, beside) => {
    const address = new URL(path, inject('site'));
    if (!beside) contexts.push(await browser.createBrowserContext());
    const page = await (beside?.browserContext() ?? contexts.at(-1)).newPage();
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => {
      const url = request.url().replace(/^blob:/, '');
      if (!url.startsWith(address.origin) && !url.startsWith('data:')) faults.push(`A request to ${url}`);
    });
    await prepare?.(page);
    await page.goto(address.href);
    return page;
  };
}

/**
 * Gives `run(kind, experiment, ...args)`, which calls `experiment(lab, backend, ...args)` in Chrome on the `gpu` or
 * `cpu` backend. The experiment is sent as text, so it can use nothing from the test's file.
 */
export function useLab() {
  const open = useChrome();
  let page;
  beforeAll(async () => {
    page = await open('tests/support/lab.html');
    await page.evaluate(async () => {
      window.backends = { gpu: await lab.requestGpuBackend(navigator.gpu), cpu: new lab.CpuBackend() };
      if (!backends.gpu) throw new Error('Chrome has no WebGPU adapter.');
    });
  });
  return (kind, experiment, ...args) =>
    page.evaluate(`(${experiment})(lab, backends.${kind}, ...${JSON.stringify(args)})`);
}

/** Gives `visit(prepare, link)`, whose page serves one test alone, so that tests can run in any order. */
export function useVisits() {
  const open = useChrome();
  return async (prepare, link) => {
    const person = await Person.visit(open, prepare, link);
    person.page.on('dialog', (dialog) => dialog.accept());
    onTestFinished(() => person.page.close());
    return person;
  };
}
