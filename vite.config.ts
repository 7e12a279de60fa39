import { readFileSync } from 'node:fs';
import { defineConfig, type Plugin, type TestProjectInlineConfiguration } from 'vitest/config';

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

/** The browser needs neither the comments nor the indents of a shader. */
function bareShaders(): Plugin {
  const bare = (path: string): string => readFileSync(path, 'utf8').replace(/\/\/.*$|^ +/gm, '');
  return {
    name: 'bare-shaders',
    apply: 'build',
    enforce: 'pre',
    load: (id) =>
      id.endsWith('.wgsl?raw') ? `export default ${JSON.stringify(bare(id.replace('?raw', '')))}` : undefined,
  };
}

export default defineConfig({
  plugins: [bareShaders()],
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
