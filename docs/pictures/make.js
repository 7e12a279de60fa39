// Makes the manual's pictures by using the built app in Chrome: those of PICTURES that are named, or else all.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build, preview, runnerImport } from 'vite';

const GALLERY = {
  island: 2,
  mountains: 2,
  alpine: 4,
  volcano: 3,
  mesas: 2,
  continent: 2,
  archipelago: 2,
  canyon: 2,
  planet: 9,
};
const TILE = { width: 720, height: 400 };

const outDir = mkdtempSync(join(tmpdir(), 'thalweg-pictures-'));
const PROJECT = join(outDir, 'map.thalweg');
await build({ logLevel: 'error', build: { outDir, emptyOutDir: true } });
const server = await preview({ build: { outDir }, preview: { host: '127.0.0.1', port: 0 } });
const browser = await (await runnerImport('./tests/support/find-browser.ts')).module.launchBrowser();
const page = await browser.newPage();
page.setDefaultTimeout(0);

const rest = () => page.waitForFunction('thalweg.idle');

async function visit(link, viewport) {
  await page.goto('about:blank');
  await page.setViewport(viewport);
  await page.goto(`${server.resolvedUrls.local[0]}#${link}&version=2`);
  await page.waitForFunction('window.thalweg?.runner.running');
  await page.evaluate('thalweg.runner.pause().then(() => thalweg.reset())');
  await rest();
}

async function bare() {
  await page.addStyleTag({ content: 'main > :not(canvas) { visibility: hidden }' });
  await rest();
  await page.evaluate(
    'Object.assign(thalweg.camera.viewport, { covered: 0, coveredAbove: 0, coveredBelow: 0 }); thalweg.frame()',
  );
}

let tiles = [];
async function addTile(label) {
  await rest();
  const picture = await page.screenshot({ encoding: 'base64' });
  tiles.push(`<div style="background: url(data:image/png;base64,${picture}); padding: 12px">${label}</div>`);
}

async function saveTiles(name, columns, { width, height }) {
  await page.goto('about:blank');
  const rows = tiles.length / columns;
  await page.setViewport({ width: columns * width, height: rows * height });
  const grid = `display: grid; grid: repeat(${rows}, ${height}px) / repeat(${columns}, 1fr)`;
  await page.setContent(`<body style="margin: 0; ${grid}; color: white; font: 22px sans-serif">${tiles.join('')}`);
  await page.screenshot({ path: `docs/pictures/${name}.jpg`, quality: 82 });
  tiles = [];
}

/** Stands so many metres above a cell, and looks this far anticlockwise from north and this far down, in radians. */
async function stand(cell, upM, yaw, pitch, sun = {}) {
  await page.evaluate(
    async (cell, upM, yaw, pitch, sun) => {
      const { camera, settings, tools, map } = thalweg;
      Object.assign(settings, sun);
      await tools.walk.click(cell);
      const [[x, y, z], up] = [camera.eye, Math.max(upM / map.terrain.grid.cellSizeM[0], camera.clearance)];
      camera.stand([x, y, z - camera.clearance + up], up);
      camera.turn(camera.heading - yaw);
      camera.orbit(0, (camera.pose.pitch - pitch) / 0.0025);
    },
    ...[cell, upM, yaw, pitch, sun],
  );
  await rest();
}

async function drop(file) {
  const session = await page.createCDPSession();
  const data = { items: [], files: [resolve(file)], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: 300, y: 200, data });
}

/** Opens the project that a command makes. */
async function open(viewport, ...args) {
  cli(...args, '--layers', 'project', '--out', join(outDir, 'made'));
  renameSync(join(outDir, 'made/project.thalweg'), PROJECT);
  await visit('width=32', viewport);
  await drop(PROJECT);
  await page.waitForFunction('thalweg.map.terrain.grid.width > 32 && !thalweg.busy');
  await page.evaluate('thalweg.settings.rivers = true');
  await bare();
}

const cli = (...args) => execFileSync(process.execPath, ['src/cli/launch.js', ...args], { stdio: 'ignore' });

const PICTURES = {
  async app() {
    await visit('preset=island&seed=8&width=2048', { width: 1440, height: 860, deviceScaleFactor: 1.5 });
    await page.keyboard.press('Shift');
    await page.evaluate(() => {
      const { camera, settings } = thalweg;
      camera.pose = { target: [1130, -1330, 10], distance: 1500, yaw: -0.42, pitch: 0.33 };
      Object.assign(settings, { sunAzimuthDeg: 255, sunElevationDeg: 24 });
    });
    await rest();
    await page.screenshot({ path: 'docs/pictures/app.jpg', quality: 82 });

    await page.setViewport({ width: 1440, height: 720 });
    await bare();
    await page.evaluate(() => {
      const { grid, state } = thalweg.map.terrain;
      const [arm] = state.waterways.deltas.toSorted((a, b) => b.flat().length - a.flat().length)[0];
      thalweg.camera.visit(
        arm[arm.length >> 1].map((metres) => metres / grid.cellSizeM[0]),
        0,
      );
      thalweg.camera.distance = 330;
    });
    await rest();
    await page.screenshot({ path: 'docs/pictures/delta.jpg', quality: 85 });
  },
  async valley() {
    await visit('preset=mountains&width=128', { width: 1440, height: 860 });
    await drop('examples/valley.json');
    await page.waitForFunction('thalweg.map.terrain.steps.length === 5');
    await rest();
    await page.evaluate(() => {
      thalweg.chooseTool(thalweg.tools.edit);
      thalweg.steps.select(4);
      thalweg.camera.pose = { ...thalweg.camera.pose, distance: 1300, yaw: 0.35, pitch: 0.5 };
    });
    await rest();
    await page.screenshot({ path: 'docs/pictures/valley.jpg', quality: 82 });
  },
  async gallery() {
    for (const [preset, seed] of Object.entries(GALLERY)) {
      console.log(preset);
      await visit(`preset=${preset}&seed=${seed}&width=1024`, TILE);
      await bare();
      await addTile(`${preset}, seed ${seed}`);
      await page.evaluate(async () => {
        const { height } = await thalweg.map.terrain.read('height');
        // The highest ground that is well inside the map.
        const inside = (cell) => [cell % 1024, (1024 * cell) / height.length].every((own) => own > 250 && own < 774);
        const peak = height.reduce((best, own, cell) => (inside(cell) && !(own <= height[best]) ? cell : best), -1);
        thalweg.lookAt([peak % 1024, Math.floor(peak / 1024)], height[peak]);
        thalweg.camera.pose = { ...thalweg.camera.pose, distance: 330, pitch: 0.5 };
      });
      await addTile('');
    }
    await saveTiles('gallery', 2, TILE);
  },
  async hero() {
    await open(
      { width: 1440, height: 680, deviceScaleFactor: 1.5 },
      'generate',
      '--preset',
      'alpine',
      '--seed',
      '4',
      '--size',
      '2048',
    );
    await stand([1590, 778], 45, 2.2, -0.04, { sunAzimuthDeg: 110, sunElevationDeg: 25 });
    await page.screenshot({ path: 'docs/pictures/hero.jpg', quality: 84 });
  },
  async materials() {
    const views = {
      'alpine 4': [
        [[713.5, 732.5], 1.7, 0, -0.05],
        [[745, 420], 60, 2, -0.15, { sunAzimuthDeg: 110 }],
      ],
      'island 8': [[[785, 398], 1.7, 1.95, 0.05]],
      'mesas 2': [[[441, 591], 1.7, -1.58, -0.05]],
    };
    for (const [world, stands] of Object.entries(views)) {
      const [preset, seed] = world.split(' ');
      await open(TILE, 'generate', '--preset', preset, '--seed', seed, '--size', '1024');
      for (const own of stands) await stand(...own).then(() => addTile(''));
    }
    await saveTiles('materials', 2, TILE);
  },
  async regions() {
    const side = { width: 560, height: 560 };
    const region = (box) => ['build', PROJECT, '--region', box, '--size', '1024'];
    const commands = {
      '3,500 km': ['generate', '--preset', 'continent', '--seed', '8', '--size', '1024'],
      '300 km': region('1265000,2457000,1565000,2757000'),
      '40 km': region('1490000,2650000,1530000,2690000'),
    };
    for (const [label, args] of Object.entries(commands)) {
      await open(side, ...args);
      await page.evaluate(
        "thalweg.settings.contours = false; thalweg.setProjection('map'); thalweg.camera.distance /= 1.05",
      );
      await addTile(label);
    }
    await saveTiles('regions', 3, side);
  },
  async print() {
    cli('generate', '--seed', '8', '--layers', 'svg', '--out', outDir);
    await page.setViewport({ width: 1512, height: 1512 });
    await page.goto(`file://${outDir}/map.svg`);
    await page.screenshot({ path: 'docs/pictures/print.jpg', quality: 80 });
  },
  async blender() {
    cli('build', 'examples/valley.json', '--target', 'blender', '--out', outDir);
    execFileSync(
      'blender',
      ['--background', '--python', 'examples/blender.py', '--', outDir, 'docs/pictures/blender.jpg'],
      { stdio: 'ignore' },
    );
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES)) await PICTURES[name]();
await browser.close();
await server.close();
rmSync(outDir, { recursive: true });
