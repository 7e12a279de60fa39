/** A map that wraps has no seam, and its ledger is in true volumes. */
import { describe, expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test.each(['storm', 'simple', 'raise', 'lower', 'smooth', 'flatten', 'rain', 'spring', 'stamp', 'river'])(
    '%s does across the seam what it does in the middle of the map',
    async (work) => {
      const { changeM, gapM, balanced } = await run(
        kind,
        async (lab, backend, work) => {
          const ends = [];
          for (const middle of [32, 0]) {
            const wave = (x) => Math.sin((Math.PI * (x - middle)) / 32) + 0.2 * Math.cos((Math.PI * (x - middle)) / 4);
            const map = lab.mapOf(64, 32, 30, (x, y) => 150 - 40 * wave(x) - 6 * y);
            const parameters = { edges: 'wrapped', sea: true, riverAreaM2: 1e14, rainMmPerHour: 900 };
            const terrain = await lab.Terrain.create(backend, map, { parameters });
            const picture = { width: 2, height: 2, values: Float32Array.of(0.2, 1, 0.6, 0.4) };
            const line = [
              [(middle + 56) % 64, 5],
              [middle + 9, 24],
            ];
            if (work === 'storm') await terrain.runStorm(40);
            else if (work === 'simple') await terrain.runSimple(40);
            else if (work === 'stamp')
              await terrain.editor.stamp({ picture, at: [middle, 12], radiusCells: 8, heightM: 40, turnDeg: 0 });
            else if (work === 'river') await terrain.rivers.add(line, { seed: 1 });
            else
              await terrain.brush(lab.strokeOf(work, { radiusCells: 7, from: [middle + 1, 10], to: [middle + 2, 14] }));
            if (work === 'spring') await terrain.runStorm(20);
            const { height, water } = await terrain.read('height', 'water');
            const centred = (i) => i - (i % 64) + ((i + middle) % 64);
            const rises = height.map((z, i) => z + water[i] - map.heights[i]);
            ends.push({ rises: rises.map((_, i) => rises[centred(i)]), balanced: await lab.balanced(terrain) });
          }
          return {
            changeM: lab.largest(ends[0].rises, Math.abs),
            gapM: lab.largest(ends[0].rises, (rise, i) => Math.abs(rise - ends[1].rises[i])),
            balanced: ends[1].balanced,
          };
        },
        work,
      );
      expect(changeM).toBeGreaterThan(0.01);
      // Smooth takes one side of the seam after the other, and a valley's spurs are a noise that is fixed to the map.
      expect(gapM / changeM).toBeLessThan({ smooth: 0.1, river: 0.25 }[work] ?? 0.01);
      expect(balanced).toBe(true);
    },
  );
});

test('Ages, Roughen and Erode leave no step along the seam of a planet', async () => {
  const ratios = await run('gpu', async (lab, gpu) => {
    const world = await lab.generate(gpu, { preset: 'planet', seed: 8, width: 128, parameters: { landPercent: 90 } });
    const stepRatio = (values) => {
      const stepAt = (x) =>
        lab.total([...Array(64).keys()], (y) => Math.abs(values[128 * y + x] - values[128 * y + ((x + 1) % 128)]));
      return (6 * stepAt(127)) / lab.total([124, 125, 126, 0, 1, 2], stepAt);
    };
    const stroke = (tool) => (terrain) =>
      terrain.brush(lab.strokeOf(tool, { radiusCells: 20, from: [0, 20], to: [0, 44] }));
    const ratios = [];
    for (const work of [(terrain) => terrain.runAges(25), stroke('roughen'), stroke('erode')]) {
      const terrain = await lab.Terrain.create(gpu, world, { parameters: world.parameters });
      await work(terrain);
      ratios.push(stepRatio((await terrain.read('height')).height.map((z, i) => z - world.heights[i])));
    }
    return ratios;
  });
  for (const ratio of ratios) expect(ratio).toBeLessThan(1.5);
});

test('on a planet, a second of Raise suits the relief, and the ledger counts the rain on a sphere', async () => {
  const { riseM, rainShare, balanced } = await run('cpu', async (lab, cpu) => {
    const { grid } = await lab.generate(cpu, { preset: 'planet', width: 64 });
    const heights = new Float32Array(64 * 32).map((_, i) => 4000 + 2000 * Math.sin(((i % 64) * Math.PI) / 32));
    const parameters = { edges: 'wrapped', evaporationMmPerHour: 0, rainMmPerHour: 10 };
    const terrain = await lab.Terrain.create(cpu, { grid, heights }, { parameters });
    await terrain.runStorm(4);
    const radiusM = (64 * grid.cellSizeM[0]) / (2 * Math.PI);
    const fallenM3 = (4 * Math.PI * radiusM ** 2 * 4 * terrain.stormStepSeconds * 10) / 3.6e6;
    const { water } = await terrain.ledger();
    await terrain.brush({
      ...lab.defaults(lab.BRUSH_PARAMETERS),
      tool: 'raise',
      radiusCells: 4,
      from: [20, 16],
      seconds: 1,
    });
    const riseM = lab.largest((await terrain.read('height')).height, (z, i) => z - heights[i]);
    return { riseM, rainShare: water.rain / fallenM3, balanced: await lab.balanced(terrain) };
  });
  expect([riseM > 200, riseM < 4000, balanced]).toEqual([true, true, true]);
  expect(rainShare).toBeCloseTo(1, 2);
});
