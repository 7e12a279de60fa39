import fc from 'fast-check';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { DRAINAGE_LAYERS, drain } from '../../src/drainage/drainage.ts';
import { Neighbours } from '../../src/drainage/routes.ts';
import { mapOf } from './maps.ts';

/** Everything that the CPU backend finds on a map, and the routes and levels behind it. */
export async function drained(map, parameters = {}) {
  const backend = new CpuBackend();
  const drainage = await drain(backend, map, { parameters });
  const { width } = map.grid;
  return {
    drainage,
    ...(await drainage.read(...DRAINAGE_LAYERS)),
    ...(await drainage.features()),
    routes: await backend.read(drainage.network.fields.routes),
    // With the heights that small voids are given.
    surface: await backend.read(drainage.network.fields.surface),
    level: await backend.read(drainage.network.fields.filled),
    lattice: new Neighbours(map.grid, drainage.parameters.edges === 'wrapped'),
    indexOf: ([x, y]) => y * width + x,
  };
}

/** Small rough maps with pits, flats, voids and sea, under any edges and from no evaporation to a great deal. */
export const roughCases = fc
  .record({
    width: fc.integer({ min: 8, max: 22 }),
    height: fc.integer({ min: 8, max: 18 }),
    levels: fc.constantFrom(2, 3, 6, 20, 100_000),
    bowl: fc.constantFrom(0, 0, 1, 3),
    voidShare: fc.constantFrom(0, 0, 0, 0.02),
    cellSizeM: fc.constantFrom([30, 30], [10, 45]),
    noise: fc.noBias(fc.array(fc.nat(99_999), { minLength: 22 * 18, maxLength: 22 * 18 })),
    sea: fc.constantFrom(false, false, true),
    edges: fc.constantFrom('open', 'closed', 'wrapped'),
    lakeEvaporationMmPerYear: fc.constantFrom(0, 800, 1700, 3100, 9300, 70_000),
    riverAreaM2: fc.constantFrom(0, 2000, 9000),
    lakeAreaM2: fc.constantFrom(0, 2000, 1e6),
  })
  .map(({ width, height, levels, bowl, voidShare, cellSizeM, noise, ...parameters }) => {
    const map = mapOf(width, height, cellSizeM, (x, y) => {
      const value = noise[y * width + x];
      if (value < voidShare * 100_000) return NaN;
      // A wrapped map has its bowl across the seam.
      const east = parameters.edges === 'wrapped' ? Math.min(x, width - x) : x - width / 2;
      const rise = (bowl * levels * Math.hypot(east, y - height / 2)) / height;
      return Math.floor(rise + (value % levels)) / Math.ceil(levels / 100) - 3;
    });
    return { map, parameters: { ...parameters, seaLevelM: -3 } };
  });

export function forRoughCases(seed, check, numRuns = 300) {
  const property = fc.asyncProperty(roughCases, async ({ map, parameters }) => {
    await check(await drained(map, parameters), map, parameters);
  });
  return fc.assert(property, { seed, numRuns, endOnFailure: true });
}

/** The 2×2 blocks that hold both diagonals, of steps given as pairs of points. */
export function crossings(steps, width) {
  const slants = new Map();
  for (const [[x0, y0], [x1, y1]] of steps) {
    if (x0 === x1 || y0 === y1) continue;
    const eastwards = (x0 + 1) % width === x1;
    const block = `${eastwards ? x0 : x1},${Math.min(y0, y1)}`;
    slants.set(block, (slants.get(block) ?? 0) | (eastwards === y1 > y0 ? 1 : 2));
  }
  return [...slants].filter(([, both]) => both === 3).map(([block]) => block);
}

/** Positive for a ring that runs counter-clockwise where y points up. */
export function signedArea(ring) {
  const [ox, oy] = ring[0];
  const cross = ([x0, y0], [x1, y1]) => (x0 - ox) * (y1 - oy) - (x1 - ox) * (y0 - oy);
  return ring.slice(1).reduce((sum, point, i) => sum + cross(ring[i], point) / 2, 0);
}
