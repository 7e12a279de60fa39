import type { Size } from '../core/grid.ts';
import { type Field, type FieldType, FLOATS } from './field.ts';
import { call, definePass, eachCell } from './pass.ts';
import type { Pool } from './pool.ts';
import type { Scheduler } from './scheduler.ts';
import { scoped } from './scope.ts';

/** Any size will do. A check of the pass takes twice the map's. */
const SOURCE: FieldType<'r32float'> = {
  format: 'r32float',
  coarse: ({ width, height }) => ({ width: 2 * width, height: 2 * height }),
};

/** Takes the cell of another grid that lies under the centre of each of its own. */
export const sample = definePass({
  name: 'compute/sample',
  fields: { samples: ['write', FLOATS], source: ['read', SOURCE] },
  uniforms: { sourceSize: 'vec2i' },
  tolerance: 0,
  twin({ samples, source, p, width, height, rect }) {
    eachCell(rect, width, (index, x, y) => {
      const [column, row] = [
        ((2 * x + 1) * p.sourceSize[0]) / (2 * width),
        ((2 * y + 1) * p.sourceSize[1]) / (2 * height),
      ].map(Math.floor);
      samples[index] = source[row * p.sourceSize[0] + column];
    });
  },
});

/** A field on the host at another size, without reading all of it back. */
export function readSamples(
  scheduler: Scheduler,
  source: Field<'r32float'>,
  size: Size,
  pool?: Pool,
): Promise<Float32Array> {
  return scoped(
    scheduler.backend,
    size,
    async (scope) => {
      const samples = await scope.field(FLOATS);
      await scheduler.run(
        call(sample, { fields: { samples, source }, p: { sourceSize: [source.width, source.height] } }),
      );
      return scheduler.backend.read(samples);
    },
    pool,
  );
}
