import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Totals } from '../../src/app/hud/totals.ts';
import { thinned } from '../../src/app/tools/brush-gesture.ts';
import { processNamed } from '../../src/engine/processes.ts';
import { reliefOnPaint, stretched, withinRange } from '../../src/landforms/brushes/selection.ts';
import { Camera } from '../../src/render/camera.ts';
import { DirtyRegions } from '../../src/render/dirty-regions.ts';
import { bandM, contourM, roundDown } from '../../src/render/intervals.ts';
import { MIN_RANGE, PATCH_QUADS, selectPatches } from '../../src/render/patches.ts';
import { mapOf } from '../support/maps.ts';

const SEEDED = { seed: 1, numRuns: 100 };

function cameraOn(width, height, projection = '3D') {
  const viewport = { width: 1440, height: 900, covered: 300, coveredAbove: 40, coveredBelow: 200 };
  const camera = Object.assign(new Camera(), { projection, viewport });
  camera.frame({ width, height, cellSizeM: [10, 10] }, 0);
  return camera;
}

test.each(['map', 'globe'])('on the %s, the place under a pixel is drawn at that pixel', (projection) => {
  const offset = fc.integer({ min: -180, max: 180 });
  const property = fc.property(offset, offset, offset, offset, (x, y, dx, dy) => {
    const camera = cameraOn(512, 256, projection);
    camera.pan(5 * dx, 2 * dy);
    const pixel = [camera.centre[0] + x, camera.centre[1] + y];
    const [backX, backY] = camera.project(camera.placeBelow(pixel), 0);
    expect(Math.hypot(backX - pixel[0], backY - pixel[1])).toBeLessThan(0.2);
  });
  fc.assert(property, SEEDED);
});

test('the globe has east to the right and north up, and hides its far side', () => {
  const camera = cameraOn(512, 256, 'globe');
  const [x, y] = camera.project([280, 100], 0);
  expect([x > camera.centre[0], y < camera.centre[1], camera.project([5, 128], 0)[0] < 0]).toEqual([true, true, true]);
});

test('patches tile the map, and differ from their neighbours by one level at most, so no crack opens', () => {
  const place = fc.integer({ min: -500, max: 2500 });
  const property = fc.property(place, place, fc.nat(300), (x, y, z) => {
    const size = { width: 2049, height: 2049 };
    const seeAll = new Float32Array(16).fill(1, 15);
    const patches = selectPatches({
      size,
      cellScale: [1, -1],
      viewpoint: [x, -y, z],
      range: MIN_RANGE,
      zRange: [0, 1],
      floor: 0,
      ceiling: 1,
      viewProjection: seeAll,
    });
    const side = 2048 / PATCH_QUADS;
    const spacings = new Float32Array(side * side);
    for (let i = 0; i < patches.length; i += 3) {
      const [left, top, spacing] = [patches[i] / PATCH_QUADS, patches[i + 1] / PATCH_QUADS, patches[i + 2]];
      for (let k = 0; k < spacing ** 2; k++)
        spacings[(top + Math.floor(k / spacing)) * side + left + (k % spacing)] += spacing;
    }
    const jump = (i, j) => Math.abs(Math.log2(spacings[i] / spacings[j]));
    const fits = (_, i) =>
      [0, 1].includes(jump(i, i % side > 0 ? i - 1 : i)) && [0, 1].includes(jump(i, i >= side ? i - side : i));
    expect(spacings.every(fits)).toBe(true);
  });
  fc.assert(property, { ...SEEDED, numRuns: 30 });
});

test('every texel that went stale is baked after that, however the frames fall', () => {
  const rect = fc.record({
    x: fc.nat(15),
    y: fc.nat(15),
    width: fc.integer({ min: 1, max: 16 }),
    height: fc.integer({ min: 1, max: 16 }),
  });
  const property = fc.property(
    fc.array(fc.oneof(rect, fc.integer({ min: 1, max: 200 })), { maxLength: 30 }),
    (events) => {
      const [staleness, stale] = [new DirtyRegions(30), new Uint8Array(32 * 32)];
      const mark = ({ x, y, width, height }, value) => {
        for (let row = y; row < y + height; row++) stale.fill(value, 32 * row + x, 32 * row + x + width);
      };
      for (const event of [...events, Infinity]) {
        if (typeof event === 'number') for (const taken of staleness.take(event)) mark(taken, 0);
        else mark(event, 1) ?? staleness.add(event);
      }
      expect([stale.includes(1), staleness.any]).toEqual([false, false]);
    },
  );
  fc.assert(property, SEEDED);
});

test('a dab is baked at once while the whole map is worked off in bands, round and round', () => {
  const staleness = new DirtyRegions(100);
  const [whole, dab] = [
    { x: 0, y: 0, width: 100, height: 100 },
    { x: 90, y: 90, width: 5, height: 5 },
  ];
  const frames = Array.from({ length: 5 }, () => {
    staleness.add(whole);
    staleness.add(dab);
    return staleness.take(2500);
  });
  expect(frames).toEqual([0, 25, 50, 75, 0].map((y) => [dab, { ...whole, y, height: 25 }]));
});

test('contours are round, grow finer with zoom, and include the edge of every band', () => {
  expect([1, 1.9, 2, 7, 0.03, 1000].map(roundDown)).toEqual([1, 1, 2, 5, 0.02, 1000]);
  for (const max of [3, 170, 900, 4100]) {
    const terrain = { grid: { width: 1000, height: 1000, cellSizeM: [10, 10] }, parameters: {} };
    const viewStates = [0.5, 2, 8, 32].map((pixelsPerUnit) => ({
      terrain,
      heights: { min: 0, max },
      camera: { pixelsPerUnit },
    }));
    const intervals = viewStates.map(contourM);
    expect(intervals).toEqual(intervals.toSorted((a, b) => b - a));
    expect(intervals[3]).toBeLessThan(intervals[0]);
    for (const parts of intervals.map((interval) => bandM(viewStates[0]) / interval))
      expect(parts).toBeCloseTo(Math.round(parts));
  }
});

test('a pointer’s path keeps its corners and its pauses, however many events a frame brings', () => {
  const path = Array.from({ length: 41 }, (_, i) => ({
    pixel: i < 20 ? [5 * i, 0] : [100, 5 * (i - 20)],
    timeMs: i < 30 ? i : 500 + i,
    force: 1,
  }));
  expect(thinned(path)).toEqual([0, 20, 30, 40].map((i) => path[i]));
});

test('the totals stay few over a long run, and go back with Undo', async () => {
  const terrain = {
    undoHistory: { actions: { undo: [] }, turns: 0 },
    inspect: (look) => look(),
    ledger: async () => ({ water: { standing: 1, left: 0, toSea: 0 }, ground: { suspended: 0, left: 0 } }),
  };
  const totals = new Totals({ map: { terrain }, process: processNamed('storm') });
  const add = (stormSteps) => Object.assign(terrain, { clock: { stormSteps } }) && totals.count();
  for (let step = 0; step <= 5000; step++) await add(step);
  const steps = totals.samples.map(({ step }) => step);
  expect([steps[0], steps.at(-1), steps.length <= 401, steps.length > 150]).toEqual([0, 5000, true, true]);
  expect(Math.max(...steps.slice(1).map((step, i) => step - steps[i]))).toBeLessThan(100);
  await add(1000);
  expect(totals.samples.at(-1).step).toBe(1000);
  expect(totals.samples.at(-2).step).toBeLessThan(1000);
});

test('a selection follows true slope on a large map, fades beyond its range, and passes over voids', () => {
  const { width, slopeDeg } = reliefOnPaint(mapOf(1030, 9, 20, (x) => 20 * x));
  expect([width, ...new Set(slopeDeg)]).toEqual([344, 45]);
  expect([...withinRange(Float32Array.of(0, 9, 10, 20, 23, NaN), 10, 20, 2)]).toEqual([0, 0.5, 1, 1, 0, 0]);
  expect([...stretched({ width: 4, height: 1, values: Float32Array.of(0, 1, 1, 1) }, { width: 2, height: 2 })]).toEqual(
    [0.5, 1, 0.5, 1],
  );
});
