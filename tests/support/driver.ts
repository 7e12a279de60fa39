import type { Page } from 'puppeteer';
import type { App } from '../../src/app/app.ts';

/** It is sent to the page as text, so it sees only its arguments and the page's globals. */
export type OnApp<T, Args extends unknown[] = []> = (app: App, ...args: Args) => T;

function callOf(onApp: (...args: never[]) => unknown, args: unknown[]): string {
  return `(${onApp})(window.thalweg, ...${JSON.stringify(args)})`;
}

/** Reaches the app in a page through functions, which have the app's own types. */
export class Driver {
  constructor(readonly page: Page) {}

  ask<T, Args extends unknown[]>(onApp: OnApp<T, Args>, ...args: Args): Promise<Awaited<T>> {
    return this.page.evaluate(callOf(onApp, args)) as Promise<Awaited<T>>;
  }

  /** Waits for the app to start, too. */
  async until<Args extends unknown[]>(condition: OnApp<unknown, Args>, ...args: Args): Promise<void> {
    const holds = `window.thalweg && Promise.resolve(${callOf(condition, args)}).then(Boolean)`;
    await (await this.page.waitForFunction(holds, { polling: 50 })).dispose();
  }
}
