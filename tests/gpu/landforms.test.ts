/** Each process that shapes land, against what theory says of it. */
import { describe, expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();
const NO_DRIFT = { water: 0, ground: 0 };
/** Even rock that does not rise. */
const STILL = { upliftMmPerYear: 0, rockVariety: 1, strataContrast: 1 };

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test('a refined window is the same as that part of the whole, bit for bit', async () => {
    const { differing, changed } = await run(kind, async (lab, backend) => {
      const { grid, heights } = lab.mapOf(72, 70, 60, (x, y) => 250 + 500 * lab.fractal(x / 20, y / 20, 3, 0.5, 4));
      const flow = heights.map((z) => Math.log2(3600) + Math.max(8 - z / 50, 0));
      const world = { width: 144, height: 140, cellSizeM: [30, 30] };
      const character = { ...lab.FLUVIAL_HILLS, seed: 3, wrap: false, seaLevelM: 0, iceLineM: 400 };
      const [scheduler, scope] = [new lab.Scheduler(backend), new lab.Scope(backend, grid)];
      const refined = async (window) => {
        const cut = (values) => values.filter((_, i) => i % 72 >= window.x && i / 72 >= window.y);
        const [surface, own] = await Promise.all(
          [heights, flow].map((values) => scope.filled(lab.FLOATS, window.width, cut(values))),
        );
        const child = {
          world,
          window: Object.fromEntries(Object.entries(window).map(([name, cells]) => [name, 2 * cells])),
        };
        return backend.read(
          (await lab.refine(scheduler, scope, { world: grid, window, surface, flow: own }, child, character)).surface,
        );
      };
      const [whole, part] = [await refined(lab.wholeRect(grid)), await refined({ x: 9, y: 5, width: 63, height: 65 })];
      scope.destroy();
      const differs = (i) => part[i] !== whole[(Math.floor(i / 126) + 10) * 144 + (i % 126) + 18];
      const inside = (i) => i % 126 >= lab.HALO_CELLS && i / 126 >= lab.HALO_CELLS;
      return {
        differing: lab.total(part, (_, i) => Number(inside(i) && differs(i))),
        changed: lab.total(part, (_, i) => Number(differs(i))),
      };
    });
    expect(differing).toBe(0);
    expect(changed).toBeGreaterThan(100);
  });

  test('ice gathers all that falls above the snow line, and ends where as much has melted', async () => {
    const flows = await run(kind, async (lab, backend) => {
      // Every column is a glacier of its own, narrower than a cell. The snow line is at row 20.
      const { grid, heights } = lab.mapOf(8, 64, 2000, (_, y) => 3000 - 10 * y);
      const [scheduler, scope] = [new lab.Scheduler(backend), new lab.Scope(backend, grid)];
      const surface = await scope.filled(lab.FLOATS, 8, heights);
      const network = await lab.Network.route(scheduler, scope, grid, surface, lab.routeUniforms({ edges: 'open' }));
      const fields = { ...network.fields, iceFlow: await scope.field(lab.FLOATS) };
      await network.run(lab.call(lab.iceFlow, { fields, p: { wrap: 0, snowLineM: 2800 } }));
      const column = [...(await backend.read(fields.iceFlow))].filter((_, i) => i % 8 === 4);
      scope.destroy();
      return column;
    });
    // The balance falls evenly, so its sum is a parabola about the snow line. The first row is an outlet.
    for (const [y, flow] of flows.entries())
      if (y > 0) expect(flow).toBeCloseTo(Math.max((4 * 10 * y * (39 - y)) / 2 / 300, 0), 3);
  });

  test('glaciers turn a V into a U, spare a mask, and melt when the snow line rises', async () => {
    const found = await run(kind, async (lab, backend) => {
      const map = lab.mapOf(61, 120, 50, (x, y) => 500 + 30 * Math.abs(x - 30) + 8 * (120 - y));
      const terrain = await lab.Terrain.create(backend, map, { parameters: { snowLinePercent: 32 } });
      await terrain.brush({ tool: 'mask', radiusCells: 6, strength: 100, seconds: 2, from: [30, 30] });
      await terrain.run('glacier', 30);
      const { height, ice } = await terrain.read('height', 'ice');
      await terrain.set({ snowLinePercent: 120 });
      await terrain.run('glacier', 15);
      const at = (x, y = 80) => 61 * y + x;
      return {
        cutM: [at(30), at(30, 30)].map((i) => map.heights[i] - height[i]),
        floorSlope: (height[at(34)] + height[at(26)] - 2 * height[at(30)]) / 400,
        iceM: [ice[at(30)], ice[at(10, 110)]],
        meltedM: lab.largest((await terrain.read('ice')).ice),
        ledger: await terrain.ledger(),
      };
    });
    expect(found.cutM[0]).toBeGreaterThan(50);
    expect(found.floorSlope).toBeLessThan(0.35);
    expect([found.cutM[1], found.iceM[0] > 60, found.iceM[1] < 7, found.meltedM]).toEqual([0, true, true, 0]);
    expect(found.ledger.drift).toEqual(NO_DRIFT);
    expect(found.ledger.ground.left).toBeGreaterThan(1e8);
  });

  test.each([25, 36])('a cliff sheds an apron at %i°, and no ground is lost', async (screeAngleDeg) => {
    const { row, debris, ledger } = await run(
      kind,
      async (lab, backend, parameters) => {
        const map = lab.mapOf(64, 8, 5, (x) => (x < 24 ? 200 : 100));
        const terrain = await lab.Terrain.create(backend, map, { parameters });
        await terrain.run('rockfall', 60);
        // An apron that is still being fed is a little steeper.
        await terrain.set({ weatheringMmPerYear: 0 });
        await terrain.run('rockfall', 80);
        const { height, debris } = await terrain.read('height', 'debris');
        const [row, own] = [height, debris].map((values) => [...values.subarray(4 * 64, 5 * 64)]);
        return { row, debris: own, ledger: await terrain.ledger() };
      },
      { ...STILL, screeAngleDeg, weatheringMmPerYear: 1 },
    );
    const apron = [...row.keys()].filter((x) => x > 25 && row[x + 1] > 101);
    expect(apron.length).toBeGreaterThan(3);
    for (const x of apron) {
      expect(Math.abs((Math.atan((row[x] - row[x + 1]) / 5) * 180) / Math.PI - screeAngleDeg)).toBeLessThan(1.5);
      expect(debris[x]).toBeCloseTo(row[x] - 100, 0);
    }
    expect(Math.max(...row.slice(1).map((z, x) => (row[x] - z) / 5))).toBeGreaterThan(2);
    expect([ledger.drift, ledger.ground.left]).toEqual([NO_DRIFT, 0]);
  });

  test('in Ages, a river builds land at its mouth and a shelf beyond it', async () => {
    const found = await run(
      kind,
      async (lab, backend, parameters) => {
        const map = lab.mapOf(48, 64, 100, (x, y) => (y < 32 ? (32 - y) * (4 + 0.5 * Math.abs(x - 24)) : -30));
        const terrain = await lab.Terrain.create(backend, map, { parameters });
        await terrain.runAges(12);
        const { height } = await terrain.read('height');
        const sea = height.subarray(48 * 32);
        return {
          delta: lab.total(sea, (z) => Number(z > 0)),
          shelf: lab.total(sea, (z) => Number(z > -29 && z <= 0)),
          ledger: await terrain.ledger(),
        };
      },
      { ...STILL, sea: true, edges: 'closed', deltaPercent: 100 },
    );
    expect([found.delta > 30, found.shelf > 60]).toEqual([true, true]);
    expect(found.ledger.drift).toEqual(NO_DRIFT);
    expect(found.ledger.ground.left).toBeLessThan(0.7 * found.ledger.ground.incised);
  });
});

test('in Ages, a basin in a desert keeps its rim, and one in a wet land is cut open', async () => {
  const [dry, wet] = await run(
    'gpu',
    async (lab, gpu, parameters) => {
      const map = lab.mapOf(48, 48, 200, (x, y) => 600 - 25 * Math.abs(Math.hypot(x - 24, y - 24) - 12));
      const rims = [];
      for (const lakeEvaporationMmPerYear of [5000, 0]) {
        const terrain = await lab.Terrain.create(gpu, map, { parameters: { ...parameters, lakeEvaporationMmPerYear } });
        await terrain.runAges(10);
        rims.push(await terrain.products.withDrainage(async (own) => (await own.read('filled')).filled[24 * 48 + 24]));
      }
      return rims;
    },
    { ...STILL, channelHeadM2: 1e6, creepM2PerYear: 0 },
  );
  expect(dry).toBeGreaterThan(570);
  expect(wet).toBeLessThan(dry - 50);
});

test('in Ages, channel heads set the spacing of valleys more than the cells do', async () => {
  const counts = await run(
    'gpu',
    async (lab, gpu, parameters) => {
      const counts = [];
      for (const [cellM, channelHeadM2] of [
        [20, 5e4],
        [10, 5e4],
        [10, 0],
      ]) {
        const side = 1600 / cellM;
        const map = lab.mapOf(
          side,
          side,
          cellM,
          (x, y) => 100 + 0.2 * cellM * y + 5 * lab.fractal((x * cellM) / 90, (y * cellM) / 90, 2, 0.5, 1),
        );
        const terrain = await lab.Terrain.create(gpu, map, { parameters: { ...parameters, channelHeadM2 } });
        await terrain.runAges(30);
        const { height } = await terrain.read('height');
        const inner = (i) => i % side > 0 && i % side < side - 1;
        counts.push(lab.total(height, (z, i) => Number(inner(i) && z < Math.min(height[i - 1], height[i + 1]))) / side);
      }
      return counts;
    },
    { ...STILL, upliftMmPerYear: 0.2, upliftFocus: 0, creepM2PerYear: 0.0005, alluviumPercent: 0 },
  );
  // If the cells set their spacing, there would be twice as many.
  expect(counts[1] / counts[0]).toBeLessThan(1.5);
  expect(counts[2]).toBeGreaterThan(1.3 * counts[1]);
});

test.each([150, 2000])('of %i mm of rain, the share of Turc and Pike runs off', async (rainMmPerYear) => {
  const [all, some] = await run(
    'gpu',
    async (lab, gpu, rainMmPerYear) => {
      const map = lab.mapOf(16, 16, 100, (x, y) => 100 + y + Math.abs(x - 8));
      const flows = [];
      for (const landEvaporationMmPerYear of [0, 500]) {
        const drainage = await lab.drain(gpu, map, { parameters: { rainMmPerYear, landEvaporationMmPerYear } });
        flows.push(lab.largest((await drainage.read('discharge')).discharge));
        drainage.destroy();
      }
      return flows;
    },
    rainMmPerYear,
  );
  expect(some / all).toBeCloseTo(1 - 500 / Math.hypot(500, rainMmPerYear), 4);
});
