import { expect } from 'vitest';

/** Runs Storm on an awkward map with a hundred dabs among its steps, and checks that nothing is lost. */
export async function expectBalance(run, kind, edges, steps) {
  const { ledger, summed } = await run(
    kind,
    async (lab, backend, edges, steps) => {
      const grid = { width: 29, height: 21, cellSizeM: [10, 10] };
      const heights = lab.awkwardHeights(grid, 5).map((height) => (edges === 'closed' ? height || 0 : height));
      const terrain = await lab.Terrain.create(
        backend,
        { grid, heights },
        { parameters: { edges, sea: edges === 'open', seaLevelM: -8, rainMmPerHour: 115, evaporationMmPerHour: 3 } },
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
      await terrain.runStorm(steps, { onProgress });
      const layers = await terrain.read('height', 'water', 'sediment');
      const volume = (values) => 100 * lab.total(values, (value) => value || 0);
      const summed = {
        water: volume(layers.water),
        ground: volume(layers.height) + volume(layers.sediment) - volume(heights),
      };
      return { ledger: await terrain.ledger(), summed };
    },
    edges,
    steps,
  );
  const { water, ground, drift } = ledger;
  expect(drift).toEqual({ water: 0, ground: 0 });
  for (const flow of [water.rain, water.brushed, water.evaporated, ground.raised, ground.lowered])
    expect(flow).toBeGreaterThan(100);
  for (const flow of [water.left, water.toSea, ground.left]) expect(flow > 0).toBe(edges === 'open');
  // The same balance from the layers, which the ledger has no hand in.
  expect(summed.water).toBeCloseTo(water.rain + water.brushed - water.evaporated - water.left - water.toSea, 0);
  expect(summed.ground).toBeCloseTo(ground.raised - ground.lowered - ground.left, 0);
}
