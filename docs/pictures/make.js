// Makes the manual's pictures by using the built app in Chrome.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, preview, runnerImport } from 'vite';

const GALLERY = { island: 2, mountains: 2, continent: 2, archipelago: 2, canyon: 2, planet: 9 };
const TILE = { width: 800, height: 500 };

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
  await page.goto(`${server.resolvedUrls.local[0]}#${link}`);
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
await page.evaluate('thalweg.camera.visit([1255, 800], 0); thalweg.camera.distance = 330');
await rest();
await page.screenshot({ path: 'docs/pictures/delta.jpg', quality: 85 });

const tiles = [];
for (const [preset, seed] of Object.entries(GALLERY)) {
  console.log(preset);
  await visit(`preset=${preset}&seed=${seed}&width=1024`, TILE);
  await bare();
  await rest();
  const picture = await page.screenshot({ encoding: 'base64' });
  tiles.push(
    `<div style="background: url(data:image/png;base64,${picture}); padding: 12px">${preset}, seed ${seed}</div>`,
  );
}
await page.goto('about:blank');
await page.setViewport({ width: 2 * TILE.width, height: 3 * TILE.height });
const grid = `display: grid; grid: repeat(3, ${TILE.height}px) / 1fr 1fr`;
await page.setContent(`<body style="margin: 0; ${grid}; color: white; font: 22px sans-serif">${tiles.join('')}`);
await page.screenshot({ path: 'docs/pictures/gallery.jpg', quality: 82 });

await browser.close();
await server.close();
rmSync(outDir, { recursive: true });
