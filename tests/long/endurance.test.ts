/** Long use leaves no memory behind, and no drift. */
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { Person, useFolder } from '../support/app.ts';
import { useChrome, useLab } from '../support/chrome.ts';
import { kept, messagesOf, withFaults } from '../support/faults.ts';
import { mapOf } from '../support/maps.ts';

const open = useChrome();
const lab = useLab();
const path = useFolder();
const ROUNDS = 50;
/** Shaders, lazy modules and compiled code are kept from their first use. */
const WARM_UP_ROUNDS = 5;

test('fifty rounds of generate, resize, import and undo return memory to where it started', async () => {
  const hills = mapOf(160, 120, 30, (x, y) => 500 + 30 * Math.sin(x / 9) * Math.sin(y / 7) - y);
  writeFileSync(path('hills.tif'), await writeGeoTiff(hills.grid, hills.heights));
  const person = await Person.visit(open, withFaults);
  const { page } = person;
  await person.press('Pause');
  await person.press('Map');
  // Handles to elements would keep closed dialogs alive, so this test clicks from within the page.
  const press = (label) => page.evaluate(`document.querySelector('[data-name="${label}"] button').click()`);
  const until = person.until.bind(person);
  const opened = (width) => until((app, width) => app.map.terrain.grid.width === width && app.idle, width);
  const round = async () => {
    await press('Generate');
    await opened(32);
    await press('Resample…');
    await until(() => document.querySelector('dialog form'));
    await page.evaluate(`document.querySelector('dialog form').requestSubmit()`);
    await opened(64);
    await person.drop(path('hills.tif'));
    await opened(160);
    await person.keys('m', '2', 'Enter');
    for (const label of ['Step', 'Undo', 'Undo', 'Redo']) {
      await until((app) => app.idle);
      await press(label);
    }
    await kept(person);
  };
  const client = await page.createCDPSession();
  const measure = async () => {
    await person.rest();
    await page.evaluate(`document.getElementById('messages').replaceChildren()`);
    await until((app) => app.idle);
    // Array buffers are given back a collection after their owners.
    for (let pass = 0; pass < 3; pass++) await client.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await client.send('Runtime.getHeapUsage');
    const { nodes, jsEventListeners } = await client.send('Memory.getDOMCounters');
    const gpu = await person.ask((app) => [app.backend.memory.bytes, faults.bytes, faults.objects]);
    return { gpu, heap: usedSize, arrays: backingStorageSize, nodes, jsEventListeners, workers: page.workers().length };
  };

  for (let done = 0; done < WARM_UP_ROUNDS; done++) await round();
  const before = await measure();
  for (let done = 0; done < ROUNDS; done++) await round();
  expect(await messagesOf(person, 'error')).toEqual([]);
  const after = await measure();
  console.log({ before, after });
  expect([after.gpu, after.workers]).toEqual([before.gpu, before.workers]);
  // One layer of the smallest map, kept each round, would pass the first bound, and one element a round the last two.
  expect(after.arrays - before.arrays).toBeLessThan(ROUNDS * 4 * 32 ** 2);
  expect(after.nodes - before.nodes).toBeLessThan(ROUNDS);
  expect(after.jsEventListeners - before.jsEventListeners).toBeLessThan(ROUNDS);
  // The heap also holds the engine's own code, which it goes on optimising.
  expect(after.heap - before.heap).toBeLessThan(2 ** 20);
  await page.close();
});

test('100,000 Storm steps stay stable, with no drift', async () => {
  const { opened, samples } = await lab('gpu', async (lab, backend) => {
    const map = lab.mapOf(32, 24, 30, (x, y) => 220 - 14 * Math.hypot(x - 16, y - 12) + 12 * Math.sin(x) * Math.sin(y));
    const terrain = await lab.Terrain.create(backend, map, { parameters: { sea: true, seaLevelM: 0 } });
    const samples = [];
    for (let tenth = 0; tenth < 10; tenth++) {
      await terrain.runStorm(10_000);
      const [{ drift, water }, layers] = [await terrain.ledger(), await terrain.read('height', 'water', 'sediment')];
      const { height } = layers;
      const inner = [...height.keys()].filter((i) => i % 32 > 0 && i % 32 < 31 && i >= 32 && i < 32 * 23);
      samples.push({
        steps: terrain.stormSteps,
        drift,
        refused: water.refused,
        finite: Object.values(layers).every((values) => values.every(Number.isFinite)),
        lowM: Math.min(...height),
        highM: Math.max(...height),
        standingM3: water.standing,
        spikeM: Math.max(
          ...inner.map((i) => height[i] - Math.max(...[-32, -1, 1, 32].map((step) => height[i + step]))),
        ),
        gpuBytes: backend.memory.bytes,
      });
    }
    await terrain.destroy();
    return { opened: { lowM: Math.min(...map.heights), highM: Math.max(...map.heights) }, samples };
  });
  console.table(samples.map(({ drift, ...rest }) => rest));
  expect(samples.at(-1).steps).toBe(100_000);
  expect(samples.at(-1).highM).toBeLessThan(opened.highM);
  for (const sample of samples) {
    expect(sample).toMatchObject({ drift: { water: 0, ground: 0 }, refused: 0, finite: true });
    expect(sample.gpuBytes).toBe(samples[0].gpuBytes);
    // An unstable scheme digs pits, builds spikes or heaps water up.
    expect(sample.lowM).toBeGreaterThan(opened.lowM - 1);
    expect(sample.highM).toBeLessThanOrEqual(opened.highM);
    expect(sample.spikeM).toBeLessThan(30);
    expect(sample.standingM3).toBeLessThan(2 * samples[0].standingM3);
  }
});
