import { expect, test } from 'vitest';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { discard } from '../../src/core/discard.ts';
import { drain } from '../../src/drainage/drainage.ts';
import { findLakes } from '../../src/drainage/lakes.ts';
import { OUTLET, POOL, SUBMERGED } from '../../src/drainage/routes.ts';
import { buffersOf, dischargeAt, levelAt } from '../../src/drainage/snapshot.ts';
import { drawRiverMap, readRiverMapInput } from '../../src/landforms/rivers/river-map.ts';
import { SpatialHash } from '../../src/landforms/rivers/spatial-hash.ts';
import { forRoughCases } from '../support/drainage.ts';
import { mapOf } from '../support/maps.ts';

test('a snapshot tells the level of every cell that it holds, and the discharge all the way down from a start', async () => {
  const check = async ({ drainage, level, routes, lattice }) => {
    const discharge = await drainage.network.scheduler.backend.read(drainage.discharge);
    const snapshot = await drainage.snapshot([30]);
    const held = [...snapshot.samples.cells, ...[...routes.keys()].filter((cell) => routes[cell] & SUBMERGED)];
    expect(held.map((cell) => levelAt(snapshot, cell))).toEqual(held.map((cell) => level[cell]));
    for (let cell = 30; cell >= 0; cell = lattice.receiver(cell, routes[cell]))
      expect(dischargeAt(snapshot, cell)).toBe(discharge[cell]);
  };
  await forRoughCases(4, check, 30);
});

test('a snapshot of a valley holds its rivers and no other cell', async () => {
  const valley = mapOf(64, 64, 10, (x, y) => 5 * Math.abs(x - 30) - y);
  const snapshot = await (await drain(new CpuBackend(), valley, { parameters: { riverAreaM2: 10_000 } })).snapshot();
  expect(snapshot.samples.cells.length).toBeGreaterThan(50);
  expect(snapshot.samples.cells.length).toBeLessThan(0.1 * 64 * 64);
  expect(snapshot.routes.filter(Boolean).length).toBe(snapshot.samples.cells.length);
});

test('lakes keep their ids past 65,535', () => {
  const routes = new Uint32Array(257 * 256).fill(POOL | OUTLET | SUBMERGED);
  const [cells, ones] = [routes.map((_, cell) => cell), new Float32Array(routes.length).fill(1)];
  const { lakeAt } = findLakes({
    grid: { width: 257, height: 256, cellSizeM: [1, 1] },
    parameters: { edges: 'open', rainMmPerYear: 1000, lakeEvaporationMmPerYear: 0, riverAreaM2: 1e9, lakeAreaM2: 0 },
    routes,
    surface: ones,
    samples: { cells, level: ones, discharge: ones },
  });
  expect(cells.every((cell) => lakeAt[cell] === cell + 1)).toBe(true);
});

test('squares give their own pieces in order, however many there are', () => {
  const squares = new SpatialHash(2);
  for (let piece = 0; piece < 100; piece++) squares.add((piece % 10) - 3, piece);
  expect(squares.find(-2, (piece) => piece > 40)).toEqual([41, 51, 61, 71, 81, 91]);
});

test('a snapshot can be discarded after a river map has used part of it up', async () => {
  const slope = mapOf(16, 16, 10, (x, y) => Math.abs(x - 8) - y);
  const riverMapInput = await readRiverMapInput(await drain(new CpuBackend(), slope), {});
  drawRiverMap(riverMapInput);
  discard(buffersOf(riverMapInput.snapshot));
  expect(buffersOf(riverMapInput.snapshot).map(({ byteLength }) => byteLength)).toEqual(Array(6).fill(0));
});
