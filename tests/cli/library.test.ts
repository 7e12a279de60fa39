import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'vite';
import { expect, onTestFinished, test } from 'vitest';

const PRELUDE = `
import { create, globals } from 'webgpu';
import { loadVulkan, softwareDrivers } from './src/cli/drivers.ts';
loadVulkan();
const [driver] = softwareDrivers();
if (driver) process.env.VK_ICD_FILENAMES ??= driver;
Object.assign(globalThis, globals);
`;

test('the manual’s example runs on Dawn in Node, with garbage collected meanwhile', async () => {
  // Inside the project, so that the bundle finds the packages.
  const folder = mkdtempSync(resolve('node_modules', '.thalweg-library-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const example = /```ts\n(.*?)```/s
    .exec(readFileSync('docs/library.md', 'utf8'))[1]
    .replace('navigator.gpu', 'create([])')
    .replace('width: 256', 'width: 32')
    .replace('onProgress: console.log', 'onProgress: () => gc()');
  const ending = 'console.log(backend.kind, height.length, bytes.length > 4 * height.length); process.exit();';
  const entry = join(folder, 'example.ts');
  writeFileSync(entry, (PRELUDE + example + ending).replaceAll("'./src/", "'../../src/"));
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    ssr: { noExternal: ['wgsl-preprocessor'] },
    build: {
      ssr: entry,
      outDir: join(folder, 'out'),
      rolldownOptions: { output: { entryFileNames: 'example.mjs', chunkFileNames: '[name].mjs' } },
    },
  });
  const printed = execFileSync(process.execPath, ['--expose-gc', join(folder, 'out', 'example.mjs')], {
    stdio: 'pipe',
  });
  expect(String(printed).trim()).toBe('gpu 1024 true');
});
