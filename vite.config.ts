import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';

const MINUTE_MS = 60_000;

/**
 * Files that share the processor run two at a time, so one core computes while the other compiles shaders or runs a
 * twin. The rest follow one by one: they need most of the memory.
 */
function suite(name: string, folders: string, minutes: number, maxWorkers: 1 | 2): TestProjectInlineConfiguration {
  const timeout = minutes * MINUTE_MS;
  const globalSetup = name === 'unit' ? [] : ['tests/support/global-setup.ts'];
  const include = [`tests/${folders}/**/*.test.ts`];
  return { test: { name, include, globalSetup, maxWorkers, testTimeout: timeout, hookTimeout: timeout } };
}

export default defineConfig({
  // Relative links let the built site work under any path.
  base: './',
  worker: { format: 'es' },
  // Else the development server finds a worker's packages only when it starts, and reloads the page under the person.
  optimizeDeps: { entries: ['index.html', 'src/app/**/*.worker.ts'] },
  test: {
    projects: [
      suite('unit', 'unit', 2, 2),
      suite('engine', '{gpu,cli}', 4, 2),
      suite('app', 'app', 4, 2),
      suite('data', 'data', 15, 1),
      suite('long', 'long', 45, 1),
    ],
  },
});
