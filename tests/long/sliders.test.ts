import { expect, test } from 'vitest';
import { STORM_PARAMETERS } from '../../src/processes/storm/parameters.ts';
import { useLab } from '../support/chrome.ts';

const run = useLab();

const sliders = Object.entries(STORM_PARAMETERS).filter(([, row]) => 'min' in row);
const ends = (end) =>
  Object.fromEntries(sliders.filter(([name]) => name !== 'seaLevelM').map(([name, row]) => [name, row[end]]));
const extremes = [
  ...sliders.flatMap(([name, row]) =>
    [row.min, row.max].map((value) => [`${name} at ${value}`, { [name]: value, sea: name === 'seaLevelM' }, 30]),
  ),
  ['every slider at its least', ends('min'), 30],
  ['every slider at its most', ends('max'), 30],
  ['the most violent storm', { ...ends('max'), evaporationMmPerHour: 0, roughness: 0.01, rockHardness: 1 }, 30],
  ['the same on half-metre cells', { ...ends('max'), evaporationMmPerHour: 0, roughness: 0.01, rockHardness: 1 }, 0.5],
  [
    'the same, closed',
    { ...ends('max'), evaporationMmPerHour: 0, roughness: 0.01, rockHardness: 1, edges: 'closed' },
    30,
  ],
  ['kilometre cells', {}, 1000],
];

test.each(extremes)('%s: nothing is negative, non-finite, overflowing or oscillating', async (_, storm, cellM) => {
  const result = await run(
    'gpu',
    async (lab, gpu, storm, cellM) => {
      const map = lab.mapOf(40, 31, cellM, (x, y) => cellM * (0.15 * x + 2.5 * lab.fractal(x / 9, y / 9, 3, 0.5, 4)));
      const terrain = await lab.Terrain.create(gpu, map, { parameters: storm });
      await terrain.runStorm(600);
      const states = [];
      for (let step = 0; step < 7; step++) {
        states.push(await terrain.read('height', 'water', 'sediment', 'soil'));
        await terrain.runStorm(1);
      }
      // The size of a change that reverses at every one of six steps.
      const flutter = (layer) =>
        lab.largest(states[0][layer], (_, i) => {
          const changes = states
            .slice(1)
            .map((state, step) => (state[layer][i] - states[step][layer][i]) * (-1) ** step);
          return Math.max(Math.min(...changes), -Math.max(...changes), 0);
        });
      const { height, water, sediment, soil } = states[6];
      const result = {
        drift: (await terrain.ledger()).drift,
        // A count that went below zero wraps to thousands of metres.
        sane: [water, sediment, soil].every((values) => values.every((value) => value >= 0 && value < 2000)),
        rise: (lab.largest(height) - lab.largest(map.heights)) / cellM,
        fall: (lab.largest(height, (z) => -z) - lab.largest(map.heights, (z) => -z)) / cellM,
        flutter: Math.max(flutter('water'), flutter('height')) / cellM,
      };
      await terrain.destroy();
      return result;
    },
    storm,
    cellM,
  );
  expect(result).toMatchObject({ drift: { water: 0, ground: 0 }, sane: true });
  expect(result.rise).toBeLessThanOrEqual(0);
  expect(result.fall).toBeLessThanOrEqual(0);
  expect(result.flutter).toBeLessThan(0.001);
});
