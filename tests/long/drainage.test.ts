import { expect, test } from 'vitest';
import { fractalMap } from '../../src/bench/fractal.ts';
import { withBackend } from '../../src/cli/backend.ts';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { DRAINAGE_LAYERS, drain } from '../../src/drainage/drainage.ts';
import { drainBoth, HARD_CASES, mapOf } from '../support/maps.ts';

const lab = { CpuBackend, DRAINAGE_LAYERS, drain };
const onDawn = (work) => withBackend('gpu', work);

test('one outlet counts more than 2²⁴ cells, exactly', () =>
  onDawn(async (gpu) => {
    const map = await fractalMap(gpu, { width: 4200, height: 4100 });
    const result = await drainBoth(lab, gpu, map, { edges: 'closed' });
    expect([result.differing, result.uncounted, result.largestCatchment]).toEqual([[], 0, 4200 * 4100]);
  }));

test.each(Object.keys(HARD_CASES))('%s, at 1023²', (name) =>
  onDawn(async (gpu) => {
    const map = mapOf(1023, 1023, 30, (x, y) => HARD_CASES[name](x, y, 1023));
    const { differing, uncounted } = await drainBoth(lab, gpu, map, { sea: name === 'all sea' });
    expect([differing, uncounted]).toEqual([[], 0]);
  }),
);
