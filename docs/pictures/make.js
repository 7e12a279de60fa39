// Makes the manual's pictures by using the built app in Chrome.
import { mkdtempSync, rmSync } from 'node:fs';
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

await visit('preset=island&seed=8&width=2048', { width: 1440, height: 860, deviceScaleFactor: 1.5 });
await page.keyboard.press('Shift');
await page.evaluate(() => {
  const { camera, settings } = thalweg;
  camera.pose = { target: [1130, -1330, 10], distance: 1500, yaw: -0.42, pitch: 0.33 };
  Object.assign(settings, { sunAzimuthDeg: 255, sunElevationDeg: 24 });
});
await rest();
await page.screenshot({ path: 'docs/pictures/app.jpg', quality: 82 });

async function bare() {
  await page.addStyleTag({ content: 'main > :not(canvas) { visibility: hidden }' });
  await rest();
  await page.evaluate(
    'Object.assign(thalweg.camera.viewport, { covered: 0, coveredAbove: 0, coveredBelow: 0 }); thalweg.frame()',
  );
}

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

await visit('preset=mountains&width=128', { width: 1440, height: 860 });
const session = await page.createCDPSession();
const data = { items: [], files: [resolve('examples/valley.json')], dragOperationsMask: 1 };
for (const type of ['dragEnter', 'dragOver', 'drop'])
  await session.send('Input.dispatchDragEvent', { type, x: 300, y: 200, data });
await page.waitForFunction('thalweg.map.terrain.steps.length === 5');
await rest();
await page.evaluate(() => {
  thalweg.chooseTool(thalweg.tools.edit);
  thalweg.steps.select(4);
  thalweg.camera.pose = { ...thalweg.camera.pose, distance: 1300, yaw: 0.35, pitch: 0.5 };
});
await rest();
await page.screenshot({ path: 'docs/pictures/valley.jpg', quality: 82 });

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

await browser.close();
await server.close();
rmSync(outDir, { recursive: true });
