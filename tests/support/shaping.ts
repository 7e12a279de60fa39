import { expect } from 'vitest';
import { drain, mapRivers, shapeRivers } from '../../src/api/index.ts';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { NO_SHAPING } from '../../src/landforms/rivers/parameters.ts';
import { mapOf } from './maps.ts';
import { riverFaults } from './rivers.ts';

export const cpu = new CpuBackend();
/** No stream is a river by its size. */
export const NO_RIVERS = { riverAreaM2: 1e14 };

export async function shaped(map, { sites = 0, ...changes }, options = {}) {
  const parameters = { sea: true, ...changes };
  const result = await shapeRivers(cpu, map, { parameters: { ...NO_SHAPING, ...parameters }, ...options });
  const { sea, riverAreaM2, rainMmPerYear } = parameters;
  const drainage = await drain(cpu, result, { parameters: { sea, riverAreaM2, rainMmPerYear } });
  const mapped = await mapRivers(drainage, { waterways: result.waterways, parameters: { sites } });
  expect(riverFaults(result, mapped, { seaM: sea ? 0 : -Infinity })).toEqual([]);
  return { ...result, ...mapped, drainage };
}

/** Rises northwards from a shore with one round bay. */
export const ramp = (times = 1, bump = () => 0) =>
  mapOf(160, 160, 50, (x, y) => times * (0.5 * Math.min(130.2 - y, Math.hypot(x - 80, y - 130) - 14) + bump(x, y)));
export const gapTo = (points, [x, y]) => Math.min(...points.map(([u, v]) => Math.hypot(u - x, v - y)));
