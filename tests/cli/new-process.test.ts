/** A copy of the sources gains one process, by a folder and an entry in the list. Everything else must follow. */
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, preview } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { Person, withoutWebGpu } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { onSwiftShader, start } from '../support/cli.ts';
import { mapOf } from '../support/products.ts';

const open = useChrome();
// Inside the project, so that the builds find the packages.
const root = mkdtempSync(resolve('.thalweg-process-'));
const path = (...names) => join(root, ...names);
const ramp = mapOf(16, 8, (x) => 10 * x);
afterAll(() => rmSync(root, { recursive: true }));

beforeAll(async () => {
  for (const name of ['src', 'shaders', 'scripts', 'public', 'index.html', 'package.json', 'vite.config.ts'])
    cpSync(name, path(name), { recursive: true });
  for (const folder of ['src', 'shaders']) mkdirSync(path(folder, 'processes/snow'));
  const source = readFileSync('tests/fixtures/snow/process.ts', 'utf8').replaceAll('../../../src/', '../../');
  writeFileSync(path('src/processes/snow/process.ts'), source);
  cpSync('tests/fixtures/snow/fall.wgsl', path('shaders/processes/snow/fall.wgsl'));
  const list = readFileSync('src/processes/processes.ts', 'utf8').replace('] as const', ', SNOW] as const');
  writeFileSync(path('src/processes/processes.ts'), `import { SNOW } from './snow/process.ts';\n${list}`);
  await (await import(pathToFileURL(path('scripts/builds.js')).href)).buildForNode(path('lib'));
  writeFileSync(path('ramp.tif'), await writeGeoTiff(ramp.grid, ramp.heights));
});

async function node(...args) {
  const { code, stdout, stderr } = await start(process.execPath, args, {
    cwd: root,
    env: { ...process.env, ...onSwiftShader() },
  }).done;
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

test('it has `--model` and `--set`, and its layer and its steps are saved, undone and reset', async () => {
  const erode = [
    'erode',
    'ramp.tif',
    '--out',
    'out',
    '--model',
    'snow',
    '--set',
    'snowLineM=55',
    '--layers',
    'project',
  ];
  expect(await node('lib/cli.mjs', ...erode, '--json')).toMatchObject({ steps: 7, parameters: { snowLineM: 55 } });
  const program = `
    import { readFileSync } from 'node:fs';
    import { openBackend, openProject } from './lib/node.mjs';
    const { terrain, source } = await openProject(await openBackend('cpu'), readFileSync('out/project.thalweg'));
    const seen = [];
    const note = async () => {
      const { snow } = await terrain.read('snow');
      seen.push([terrain.clock.snowSteps, Math.round(100 * snow[5]), Math.round(100 * snow[6])]);
    };
    terrain.undoBytes = 1e6;
    await note();
    for (const change of [() => terrain.run('snow', 3), () => terrain.undo(), () => terrain.redo(), () => terrain.reset(source.heights), () => terrain.undo()])
      await change().then(note);
    console.log(JSON.stringify(seen));`;
  writeFileSync(path('program.mjs'), program);
  expect(await node('program.mjs')).toEqual([7, 10, 7, 10, 0, 10].map((steps) => [steps, 0, steps]));
});

test('`verify` compares its pass with its twin', async () => {
  const { passes } = await node('lib/cli.mjs', 'verify', '--json');
  expect(passes.find(({ name }) => name === 'snow/fall')).toMatchObject({ ok: true, maxError: 0 });
});

test('the app has its button and controls, and keeps and undoes its run', async () => {
  await build({ root, logLevel: 'error' });
  const server = await preview({ root, preview: { host: '127.0.0.1', port: 0 } });
  onTestFinished(() => server.close());
  const person = await Person.visit(open, withoutWebGpu, `${server.resolvedUrls.local[0]}#width=32`);
  const snow = async () => Math.max(...(await person.layer('snow')));
  await person.press('Pause');
  await person.press('Snow');
  await person.type('snowLineM', 30);
  await person.type('snowStepsPerSecond', 5);
  for (const label of ['Step', 'Step', 'Step', 'Undo']) await person.press(label).then(() => person.rest());
  expect(await snow()).toBeCloseTo(0.02);
  await person.until((app) => app.autosave.upToDate);
  await person.page.reload();
  await person.until((app) => app.map && app.idle);
  expect(await snow()).toBeCloseTo(0.02);
  expect(await person.ask((app) => [app.process.name, app.map.terrain.parameters.snowLineM])).toEqual(['snow', 30]);
  await person.page.close();
});
