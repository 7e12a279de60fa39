import { describe, expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test('probes and sections equal the map’s data', async () => {
    const { readings, expected, lines, deepest, deepestRead } = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(backend);
      await terrain.brush(lab.strokeOf('rain', { seconds: 2 }));
      await terrain.runStorm(12);
      const layers = await terrain.read('height', 'soil', 'water', 'sediment');
      const places = [
        [-3, -3],
        [30, 30],
        [35.4, 32.6],
        [99, 99],
      ];
      const probes = await terrain.inspect((state) => Promise.all(places.map((at) => lab.probe(state, at, 'storm'))));
      const row = await terrain.inspect((state) => lab.section(state, [0, 30], [74, 30]));
      const slant = await terrain.inspect((state) => lab.section(state, [50, 80], [21, 2]));
      const columns = [...probes, ...row, ...slant];
      return {
        readings: columns.map((own) => [own.groundM, own.soilM, own.waterM, own.sedimentM].map(Math.fround).join()),
        expected: columns.map(({ cell: [x, y] }) =>
          ['height', 'soil', 'water', 'sediment'].map((name) => layers[name][75 * y + x]).join(),
        ),
        lines: [probes, row, slant].map((line) => line.map(({ cell }) => cell)),
        deepest: Math.fround(await terrain.inspect(lab.deepestM)),
        deepestRead: lab.largest(layers.water, (depth) => depth || 0),
      };
    });
    expect(readings).toEqual(expected);
    expect(lines[0].join(' ')).toBe('0,0 30,30 35,33 74,66');
    expect(lines[1]).toEqual(Array.from({ length: 75 }, (_, x) => [x, 30]));
    expect(lines[2]).toEqual(Array.from({ length: 65 }, (_, i) => [50 - Math.round((29 * i) / 64), 66 - i]));
    expect(deepest).toBe(deepestRead);
    expect(deepest).toBeGreaterThan(1);
  });

  test('a probe gives the speed that Manning’s law does on an even slope', async () => {
    const { speed, manning } = await run(kind, async (lab, backend) => {
      const map = lab.mapOf(40, 21, 10, (x) => 10 - 0.02 * x);
      const waterDepths = map.heights.map(() => 0.05);
      const terrain = await lab.editable(backend, map, { waterDepths, parameters: lab.WATER_ONLY });
      await terrain.runStorm(30);
      const { speed, waterM } = await terrain.inspect((state) => lab.probe(state, [20, 10], 'storm'));
      return { speed, manning: (waterM ** (2 / 3) * Math.sqrt(0.002)) / terrain.parameters.roughness };
    });
    expect(speed / manning).toBeCloseTo(1, 1);
  });
});
