import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { Person, useFolder } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { startCli } from '../support/cli.ts';

const open = useChrome();
const path = useFolder();
const SIDE = 8192;
const LIMIT_MB = 1500;
let person: Person;

/** Resident megabytes, from Linux's own account. A process that has ended has none. */
function megabytes(pid, field = 'VmRSS') {
  try {
    return 1.024e-3 * readFileSync(`/proc/${pid}/status`, 'utf8').match(new RegExp(`${field}:\\s*(\\d+)`))[1];
  } catch {
    return 0;
  }
}

async function peakOf(measure, work) {
  let peak = 0;
  const timer = setInterval(() => {
    peak = Math.max(peak, measure());
  }, 25);
  const start = performance.now();
  const result = await work().finally(() => clearInterval(timer));
  return { result, peakMb: Math.round(peak), seconds: Math.round((performance.now() - start) / 1000) };
}

beforeAll(async () => {
  const waves = Float32Array.from({ length: SIDE }, (_, i) => 40 * Math.sin(i / 210) + 3 * Math.sin(i / 17));
  const heights = new Float32Array(SIDE * SIDE);
  for (let i = 0; i < heights.length; i++) {
    const [x, y] = [i % SIDE, Math.floor(i / SIDE)];
    heights[i] = 3000 + waves[x] * (1 + waves[y] / 100) - y / 4;
  }
  writeFileSync(path('large.tif'), await writeGeoTiff({ width: SIDE, height: SIDE, cellSizeM: [10, 10] }, heights));
});

test.each([
  ['out.png'],
  ['out.exr'],
  ['out.asc'],
  ['unreal.zip', '--target', 'unreal', '--layers', 'height,slope,normal'],
])('convert writes 8192² as %s within 1.5 GB', async (name, ...options) => {
  const { child, done } = startCli(['convert', path('large.tif'), path(name), ...options]);
  const { result, peakMb, seconds } = await peakOf(
    () => megabytes(child.pid, 'VmHWM'),
    () => done,
  );
  expect(result.code).toBe(0);
  console.log(name, { peakMb, seconds, bytes: statSync(path(name)).size });
  expect(peakMb).toBeGreaterThan(268);
  expect(peakMb).toBeLessThan(LIMIT_MB);
});

/** Drainage needs a backend. A GPU's memory is not anonymous, and nor is lavapipe's; SwiftShader's is, and fails this. */
test.each([
  ['gis.zip', '--target', 'gis', '--layers', 'height,rivers,lakes,coast,sites,svg'],
  ['godot.zip', '--target', 'godot'],
  ['blender.zip', '--target', 'blender'],
])('convert drains 8192² for %s within 1.5 GB', async (name, ...options) => {
  const { child, done } = startCli(['convert', path('large.tif'), path(name), ...options]);
  const { result, peakMb, seconds } = await peakOf(
    () => megabytes(child.pid, 'RssAnon'),
    () => done,
  );
  expect(result.code).toBe(0);
  console.log(name, { peakMb, seconds, bytes: statSync(path(name)).size });
  expect(peakMb).toBeGreaterThan(268);
  expect(peakMb).toBeLessThan(LIMIT_MB);
});

/** The longest task is printed and not judged, since it follows the machine. */
test.each(['gis', 'godot', 'blender', 'unreal', 'project'])(
  'the app writes 8192² for %s within 1.5 GB',
  async (target) => {
    if (!person) {
      person = await Person.visit(open);
      person.page.setDefaultTimeout(0);
      await person.page.evaluate(() => {
        const { createObjectURL } = URL;
        window.downloads = [];
        URL.createObjectURL = (blob) => downloads[downloads.push(createObjectURL(blob)) - 1];
      });
      await person.press('Pause');
      await person.press('Map');
      await person.tick('rivers', false);
      await person.drop(path('large.tif'));
      await person.until((app, SIDE) => app.map.terrain.grid.width === SIDE, SIDE);
      await person.ask((app) => app.runner.pause());
    }
    const { page } = person;
    await person.rest();
    await person.until((app) => app.autosave.upToDate);
    await page.evaluate(() => {
      // Else the last file would be freed during this export, and hide some of it.
      for (const url of downloads.splice(0)) URL.revokeObjectURL(url);
      window.longestMs = 0;
      new PerformanceObserver((list) => {
        for (const { duration } of list.getEntries()) window.longestMs = Math.max(window.longestMs, duration);
      }).observe({ type: 'longtask' });
    });
    // A software driver keeps the GPU's memory in a process of its own, which is left out. Blobs are the browser's.
    const { processInfo } = await (await page.browser().target().createCDPSession()).send('SystemInfo.getProcessInfo');
    const host = () => processInfo.reduce((sum, { type, id }) => sum + (type === 'GPU' ? 0 : megabytes(id)), 0);
    const saveProject = () =>
      person.save('Save project', mkdirSync(path(target), { recursive: true }), undefined, 20 * 60_000);
    const choose = async () => {
      await page.click(`dialog [name=${target}]`);
      if (target === 'gis') await page.click('dialog [name=svg]');
    };
    await (await page.createCDPSession()).send('HeapProfiler.collectGarbage');
    await page.evaluate('longestMs = 0');
    const before = host();
    const { result, peakMb, seconds } = await peakOf(
      () => host() - before,
      () => (target === 'project' ? saveProject() : person.export(path(target), choose, '#apply', 20 * 60_000)),
    );
    const longestMs = await page.evaluate('longestMs');
    console.log(target, { peakMb, seconds, longestMs, beforeMb: Math.round(before), bytes: result.bytes.length });
    expect(result.bytes.length).toBeGreaterThan(1e7);
    expect(peakMb).toBeLessThan(LIMIT_MB);
  },
);
