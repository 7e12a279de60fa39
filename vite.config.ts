import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';

const MINUTE_MS = 60_000;

function suite(name: string, folders: string, minutes: number): TestProjectInlineConfiguration {
  const timeout = minutes * MINUTE_MS;
  const globalSetup = name === 'unit' ? [] : ['tests/support/global-setup.ts'];
  const include = [`tests/${folders}/**/*.test.ts`];
  return { test: { name, include, globalSetup, testTimeout: timeout, hookTimeout: timeout } };
}

export default defineConfig({
  // Relative links let the built site work under any path.
  base: './',
  worker: { format: 'es' },
  test: {
    // A software GPU takes every core, so files run one at a time.
    fileParallelism: false,
    projects: [
      suite('unit', 'unit', 2),
      suite('product', '{gpu,app,cli}', 4),
      suite('data', 'data', 15),
      suite('long', 'long', 45),
    ],
  },
});
