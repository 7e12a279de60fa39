import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { buildForNode } from '../../scripts/builds.js';
import { readMap } from '../support/cli.ts';

test('the Node example runs on Dawn with garbage collected meanwhile, and ends by itself', async () => {
  // Inside the project, so that the bundle finds the packages.
  const folder = mkdtempSync(resolve('node_modules', '.thalweg-library-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  copyFileSync('package.json', join(folder, 'package.json'));
  await buildForNode(join(folder, 'lib'));
  const example = readFileSync('examples/node.js', 'utf8')
    .replace('width: 128', 'width: 32')
    .replace('runStorm(100)', 'runStorm(10, { onProgress: () => gc() })');
  writeFileSync(join(folder, 'example.js'), example);
  const options = { cwd: folder, stdio: 'pipe', timeout: 120_000 };
  const printed = execFileSync(process.execPath, ['--expose-gc', 'example.js'], options);
  expect(String(printed)).toMatch(/^gpu: [1-9]\d* m³ of rain fell, and 0 m³ went missing/);
  expect((await readMap(join(folder, 'island.tif'))).heights).toHaveLength(1024);
});
