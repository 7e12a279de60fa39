import type { Backend } from '../compute/backend.ts';
import type { Size } from '../core/grid.ts';
import { generate } from '../generation/world/generate.ts';
import { PRESETS } from '../generation/world/presets.ts';
import { NO_SHAPING } from '../landforms/rivers/parameters.ts';
import { type ShapeParameters, shapeRivers } from '../landforms/rivers/shape.ts';
import { type Figure, type Result, type Timing, timeInCopies } from './copy.ts';

/** At 8192². */
const MAX_COPIES = 25;

export async function benchRivers(backend: Backend, size: Size): Promise<Result> {
  const { bayRivers } = PRESETS.continent.parameters;
  // Compiles the shaders.
  await generate(backend, { preset: 'continent', width: 128 });
  const map = await generate(
    backend,
    { preset: 'continent', seed: 2, ...size, parameters: NO_SHAPING },
    { sliceMs: 100 },
  );
  let grown = 0;
  const time = (changes: Partial<ShapeParameters>): Promise<Timing> =>
    timeInCopies(backend, size, 3, async () => {
      const parameters = { ...map.parameters, ...changes, bayRivers };
      grown = (await shapeRivers(backend, map, { parameters, sliceMs: 100 })).built.bayRivers;
    });
  const [all, bays] = [await time({}), await time(NO_SHAPING)];
  const atMost = size.width * size.height === 8192 ** 2 ? MAX_COPIES : undefined;
  const figures: Figure[] = [
    { name: 'copies', label: 'Bays, bay rivers and their carving', value: bays.copies, unit: 'copies', atMost },
    { name: 'seconds', label: 'The same', value: bays.seconds, unit: 's' },
    { name: 'bayRivers', label: 'Grown', value: grown, unit: 'rivers' },
    { name: 'allCopies', label: 'With shores, meanders and mouths', value: all.copies, unit: 'copies' },
    { name: 'allSeconds', label: 'The same', value: all.seconds, unit: 's' },
    { name: 'copyMs', label: 'A copy', value: 1000 * bays.copySeconds, unit: 'ms' },
  ];
  return { figures, profile: all.profile };
}
