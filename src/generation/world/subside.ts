import { FLOATS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn } from '../../compute/rounding.ts';
import { cubic, PLAN, placeOn, wrappingSizeOf } from '../../domain/lookup.ts';

/** Scales the carved ground, and sinks it. Valleys at the coast become bays, and those in a sag become lakes. */
export const subside = definePass({
  name: 'world/subside',
  fields: { heights: ['write', FLOATS], surface: ['read', FLOATS], shore: ['read', PLAN] },
  uniforms: { wrap: 'u32', planSize: 'vec2i', landScale: 'f32', seaScale: 'f32', depthM: 'f32', sagM: 'f32' },
  tolerance: ({ heights, p }) => 1e-5 * Math.max(largestIn(heights), p.depthM, p.sagM),
  twin(context) {
    const { heights, surface, shore, p, width, rect } = context;
    const plan = wrappingSizeOf(p.planSize, p.wrap);
    eachCell(rect, width, (index, x, y) => {
      const [drowning, sag] = [2, 3].map((lane) =>
        cubic(plan, ...placeOn(plan, context, x, y), false, (cell) => shore[4 * cell + lane]),
      );
      heights[index] = sunken(
        surface[index] * (surface[index] > 0 ? p.landScale : p.seaScale),
        p.depthM * drowning,
        p.sagM * sag,
      );
    });
  },
});

/** Ground sinks by less the higher it is, so that the slopes of rivers inland are never turned back. */
function sunken(height: number, depth: number, sag: number): number {
  const risen = Math.max(height, 0);
  const sunk = height - (2 * depth * depth) / (depth + risen + 1e-9);
  return sunk > 0 ? (sunk * sunk) / (sunk + sag) : sunk;
}
