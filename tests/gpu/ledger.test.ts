import { describe, expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test.each(['closed', 'open'])('nothing drifts in 10,000 steps with %s edges and brushes', async (edges) => {
    const { ledger, summed } = await run(
      kind,
      async (lab, backend, edges) => {
        const grid = { width: 29, height: 21, cellSizeM: [10, 10] };
        const heights = lab.awkwardHeights(grid, 5).map((height) => (edges === 'closed' ? height || 0 : height));
        const terrain = await lab.Terrain.create(
          backend,
          { grid, heights },
          { parameters: { edges, sea: edges === 'open', seaLevelM: -8 } },
        );
        let dabs = 0;
        const onProgress = (done) => {
          if (done * 100 < dabs + 1) return;
          const tool = ['raise', 'lower', 'smooth', 'rain'][dabs++ % 4];
          terrain.brush({
            tool,
            radiusCells: 5,
            strength: 50,
            seconds: 0.3,
            from: [dabs % 31, dabs % 23],
            to: [dabs % 17, 9],
          });
        };
        await terrain.runStorm(10_000, { onProgress });
        const layers = await terrain.read('height', 'water', 'sediment');
        const volume = (values) => 100 * lab.total(values, (value) => value || 0);
        const summed = {
          water: volume(layers.water),
          ground: volume(layers.height) + volume(layers.sediment) - volume(heights),
        };
        return { ledger: await terrain.ledger(), summed };
      },
      edges,
    );
    const { water, ground, drift } = ledger;
    expect(drift).toEqual({ water: 0, ground: 0 });
    for (const flow of [water.rain, water.brushed, water.evaporated, ground.raised, ground.lowered])
      expect(flow).toBeGreaterThan(100);
    for (const flow of [water.left, water.toSea, ground.left]) expect(flow > 0).toBe(edges === 'open');
    // The same balance from the layers, which the ledger has no hand in.
    expect(summed.water).toBeCloseTo(water.rain + water.brushed - water.evaporated - water.left - water.toSea, 0);
    expect(summed.ground).toBeCloseTo(ground.raised - ground.lowered - ground.left, 0);
  });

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
