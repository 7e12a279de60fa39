import { describe, expect, test } from 'vitest';
import { expectBalance } from '../support/balance.ts';
import { useLab } from '../support/chrome.ts';

const run = useLab();

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test.each(['closed', 'open'])('nothing drifts in 1,500 steps with %s edges and brushes', (edges) =>
    expectBalance(run, kind, edges, 1500),
  );

  test('a leak shows as drift', async () => {
    const drift = await run(kind, async (lab, backend) => {
      const terrain = await lab.Terrain.create(
        backend,
        lab.mapOf(8, 8, 2, () => 5),
      );
      await backend.write(terrain.fields.cells, new Uint32Array([4 * 65536, 2 ** 19, 0, 0]), {
        x: 3,
        y: 3,
        width: 1,
        height: 1,
      });
      return (await terrain.ledger()).drift;
    });
    expect(drift).toEqual({ water: 2, ground: -4 });
  });

  test('rain of less than a unit a step still falls at its rate', async () => {
    const share = await run(kind, async (lab, backend) => {
      const storm = { ...lab.WATER_ONLY, raining: true, rainMmPerHour: 0.5, edges: 'closed' };
      const terrain = await lab.Terrain.create(
        backend,
        lab.mapOf(8, 8, 1, () => 0),
        { parameters: storm },
      );
      await terrain.runStorm(2000);
      return (await terrain.ledger()).water.standing / (64 * (0.5 / 3.6e6) * 2000 * terrain.stormStepSeconds);
    });
    expect(share).toBeCloseTo(1, 1.9);
  });

  test('water stops at the depth limit, and the ledger says so', async () => {
    const { deepest, ledger, warnings } = await run(kind, async (lab, backend) => {
      const map = lab.mapOf(12, 12, 5000, (x) => 2000 * x - 13_000);
      const waterDepths = map.heights.map(() => 3990);
      const terrain = await lab.Terrain.create(backend, map, {
        waterDepths,
        parameters: { edges: 'closed', rainMmPerHour: 5000 },
      });
      await terrain.runStorm(400);
      const ledger = await terrain.ledger();
      return {
        deepest: lab.largest((await terrain.read('water')).water),
        ledger,
        warnings: lab.ledgerWarnings(ledger),
      };
    });
    expect(deepest).toBeGreaterThan(3999);
    expect(deepest).toBeLessThan(4010);
    expect(ledger.drift).toEqual({ water: 0, ground: 0 });
    expect(warnings.join()).toMatch(/depth limit of 4000 m/);
  });
});
