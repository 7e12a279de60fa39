/** The package as a user gets it. The installs need npm's registry, or its cache. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import serveStatic from 'serve-static';
import { build } from 'vite';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Person, useFolder } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { addressOf, readMap, start } from '../support/cli.ts';

const path = useFolder();
const open = useChrome();

/** Without what the npm and the vitest that run this test tell their children. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cache))|NODE_ENV|INIT_CWD)/.test(name)),
);

async function run(cwd, program, ...args) {
  const { code, stdout, stderr } = await start(program, args, { cwd, env }).done;
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} gave exit ${code}:\n${stdout}${stderr}`);
  return stdout;
}

/** The working tree, with nothing that git ignores, as a repository of its own. */
async function makeRepository(folder) {
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const name of String(listed).split('\0').filter(existsSync)) cpSync(name, join(folder, name));
  await run(folder, 'git', 'init');
  await run(folder, 'git', 'add', '.');
  await run(folder, 'git', '-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'Test');
  return folder;
}

async function serveFolder(folder) {
  const files = serveStatic(folder);
  const server = createServer((request, response) => files(request, response, () => response.writeHead(404).end()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

async function expectIsland(url) {
  const page = await open(url);
  await page.waitForFunction('document.querySelector("p").textContent.includes("backend")', { polling: 100 });
  expect(await page.$eval('p', (p) => p.textContent)).toMatch(/^[1-9]\d+ reaches of river, on the gpu backend/);
  const colours = await page.$eval(
    'canvas',
    (canvas) => new Set(new Uint32Array(canvas.getContext('2d').getImageData(0, 0, 512, 512).data.buffer)).size,
  );
  expect(colours).toBeGreaterThan(50);
  return page;
}

const SOURCES = {
  async tarball() {
    const checkout = await makeRepository(path('checkout'));
    await run(checkout, 'npm', 'ci', '--prefer-offline');
    expect(await run(checkout, 'npm', 'run', '-s', 'cli', '--', '--version')).toMatch(/^\d+\.\d+\.\d+\n$/);
    const [{ filename }] = JSON.parse(await run(checkout, 'npm', 'pack', '--json'));
    return join(checkout, filename);
  },
  git: async () => `git+${pathToFileURL(await makeRepository(path('repository')))}`,
};

describe.each(Object.keys(SOURCES))('installed from %s', (source) => {
  const home = path(`user of ${source}`);
  const installed = join(home, 'node_modules', 'thalweg');
  const bin = join(home, 'node_modules', '.bin', 'thalweg');

  beforeAll(async () => {
    mkdirSync(home);
    await run(home, 'npm', 'install', '--prefix', '.', '--prefer-offline', await SOURCES[source]());
  });

  test('it holds no sources, and brings no build tools', () => {
    const held = readdirSync(installed).filter((name) => name !== 'node_modules');
    expect(held.sort()).toEqual(['CHANGELOG.md', 'README.md', 'docs', 'examples', 'lib', 'package.json']);
    expect(['vite', 'typescript'].filter((name) => existsSync(join(home, 'node_modules', name)))).toEqual([]);
  });

  test('generate writes a world', async () => {
    const report = JSON.parse(
      await run(home, bin, ...'generate --out world --size 64 --backend gpu --json'.split(' ')),
    );
    expect(report.files.filter((file) => !existsSync(join(home, file)))).toEqual([]);
    const { heights } = await readMap(join(home, 'world', 'height.tif'));
    expect([heights.length, Math.min(...heights) < 0, Math.max(...heights) > 100]).toEqual([64 * 64, true, true]);
  });

  test('serve gives an app that runs', async () => {
    const server = start(bin, ['serve', '--port', 0, '--json'], { cwd: home, env });
    onTestFinished(() => void server.child.kill());
    const person = await Person.visit(open, undefined, `${(await addressOf(server)).url}#width=32`);
    expect(await person.ask((app) => app.map.terrain.grid.width)).toBe(32);
    await person.page.close();
  });

  test('the Node example runs', async () => {
    cpSync(join(installed, 'examples', 'node.js'), join(home, 'example.mjs'));
    expect(await run(home, process.execPath, 'example.mjs')).toMatch(/^gpu: [1-9]\d* m³ of rain fell, and 0 m³/);
    expect((await readMap(join(home, 'island.tif'))).heights).toHaveLength(128 * 128);
  });

  test.each([
    ['a browser', ['--module', 'preserve', '--lib', 'es2022,dom', '--types', '']],
    [
      'Node',
      ['--module', 'nodenext', '--lib', 'es2022', '--typeRoots', resolve('node_modules/@types'), '--types', 'node'],
    ],
  ])('its types check for %s, and show only the public members', async (_, options) => {
    cpSync('tests/support/library-user.ts', join(home, 'user.mts'));
    const strict = ['--noEmit', '--strict', '--skipLibCheck', 'false', '--target', 'es2022'];
    expect(await run(home, resolve('node_modules/.bin/tsc'), ...strict, ...options, 'user.mts')).toBe('');
  });

  // The rest does not depend on how the package came.
  if (source !== 'tarball') return;

  test('the browser example runs by an import map, where the codecs load on demand', async () => {
    const page = await expectIsland(`${await serveFolder(installed)}examples/browser.html`);
    const heights = await page.evaluate(`import('thalweg').then(async ({ readHeightmap, writeGeoTiff }) => {
      const grid = { width: 8, height: 8, cellSizeM: [1, 1] };
      return [...(await readHeightmap(await writeGeoTiff(grid, new Float32Array(64).fill(2.5)))).heights];
    })`);
    expect(heights).toEqual(Array(64).fill(2.5));
    await page.close();
  });

  test('the browser example runs through a bundler', async () => {
    const example = readFileSync(join(installed, 'examples', 'browser.html'), 'utf8');
    writeFileSync(join(home, 'index.html'), example.replace(/<script type="importmap">.*?<\/script>/s, ''));
    await build({ root: home, configFile: false, logLevel: 'error' });
    await (await expectIsland(await serveFolder(join(home, 'dist')))).close();
  });

  test('every command’s help has examples, which use only options that it lists', async () => {
    const top = await run(home, bin, '--help');
    expect(top).toMatch(/^Examples:\n {2}thalweg /m);
    const commands = [.../^Commands:\n(.*?)\n\n/ms.exec(top)[1].matchAll(/^ {2}(?!help)(\w+)/gm)].map(
      ([, name]) => name,
    );
    expect(commands).toEqual(
      expect.arrayContaining(['generate', 'info', 'erode', 'drain', 'verify', 'bench', 'serve']),
    );
    for (const command of commands) {
      const [usage, examples = ''] = (await run(home, bin, command, '--help')).split(/^Examples?:\n/m);
      expect(examples, command).toContain(`  thalweg ${command}`);
      for (const option of `${examples}${top}`.match(new RegExp(`(?<=thalweg ${command} .*)--[\\w-]+`, 'g')) ?? []) {
        expect(usage, command).toContain(`  ${option} `);
      }
    }
  });
});
