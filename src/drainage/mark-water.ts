/** Marks the few cells that rivers and lakes are traced on, so that only those need be read back. */
import { type FieldType, FLOATS, UINTS } from '../compute/field.ts';
import { definePass, type Kernel } from '../compute/pass.ts';
import { FRONTIER_CONSTANTS, FRONTIER_UNIFORMS, runUntilQueueEmpty, SEEDING, STATE_WORDS } from './frontier.ts';
import { canBeRiverSource, EXIT, isClosedMouth, Neighbours, ROUTE_CONSTANTS, SUBMERGED } from './routes.ts';

/** A word holds two bits for each of so many cells of a row, the first lowest. */
export const MARKS_A_WORD = 16;
/** Under a lake, or the bottom of a closed one. */
export const IN_LAKE = 1;
/** A lake's mouth, or on the way down from a river's source or from a start. */
export const TO_SAMPLE = 2;
export const WATER_MARKS: FieldType<'r32uint'> = {
  format: 'r32uint',
  coarse: ({ width, height }) => ({ width: Math.ceil(width / MARKS_A_WORD), height }),
};
/** The indices of cells, in rows of this many. */
export const STARTS_A_ROW = 64;
export const STARTS: FieldType<'r32uint'> = { format: 'r32uint', coarse: () => ({ width: STARTS_A_ROW, height: 1 }) };
const MAX_WALK = 1024;

const kernel = {
  name: 'drainage/mark-water',
  constants: {
    ...ROUTE_CONSTANTS,
    ...FRONTIER_CONSTANTS,
    MARKS_A_WORD,
    IN_LAKE,
    TO_SAMPLE,
    STARTS_A_ROW,
    MAX_WALK,
    ALONE_WIDTH: 1,
    ALONE_VISITS: 4,
    VISITS_A_THREAD: 4,
  },
  fields: {
    routes: ['read', UINTS],
    discharge: ['read', FLOATS],
    starts: ['read', STARTS],
    waterMarks: ['update', WATER_MARKS],
  },
  uniforms: { wrap: 'u32', /** The least discharge of a river. */ riverFlow: 'f32', startCount: 'u32' },
} as const;

const [scan, visit, store] = ['SCAN', 'VISIT', 'STORE'].map(
  (define): Kernel => ({
    ...kernel,
    name: `${kernel.name} ${define.toLowerCase()}`,
    shader: kernel.name,
    defines: [define],
    uniforms: { ...kernel.uniforms, ...FRONTIER_UNIFORMS },
    itemCost: define === 'STORE' ? 1 : MARKS_A_WORD,
    words: ['ways', 'queue', 'state'],
  }),
);

export const markWater = definePass({
  ...kernel,
  tolerance: 0,
  multiKernel: {
    kernels: [scan, visit, store],
    async runKernels(gpu) {
      const { width, height, p } = gpu;
      const words = Math.ceil(width / MARKS_A_WORD) * height;
      await gpu.words('ways', words);
      // Only a full walk is queued.
      await gpu.words('queue', Math.ceil((width * height) / MAX_WALK));
      const state = await gpu.words('state', STATE_WORDS);
      await gpu.run(scan, SEEDING, words + p.startCount);
      await runUntilQueueEmpty(gpu, { kernel: visit, state, usualTurns: () => 6 + (width + height) / MAX_WALK });
      await gpu.run(store, SEEDING, words);
    },
  },
  twin(context) {
    const { routes, discharge, starts, waterMarks, p, width } = context;
    const lattice = new Neighbours(context, p.wrap);
    const across = Math.ceil(width / MARKS_A_WORD);
    /** Says whether the mark is new. */
    const mark = (cell: number, bit: number): boolean => {
      const x = cell % width;
      const [word, bits] = [
        ((cell - x) / width) * across + Math.floor(x / MARKS_A_WORD),
        bit << (2 * (x % MARKS_A_WORD)),
      ];
      const before = waterMarks[word];
      waterMarks[word] |= bits;
      return (before & bits) === 0;
    };
    const follow = (start: number): void => {
      for (let cell = start; cell >= 0 && mark(cell, TO_SAMPLE); ) cell = lattice.receiver(cell, routes[cell]);
    };
    const riverFlow = Math.fround(p.riverFlow);
    waterMarks.fill(0);
    for (const start of starts.subarray(0, p.startCount)) follow(start);
    for (let cell = 0; cell < routes.length; cell++)
      if (discharge[cell] >= riverFlow && canBeRiverSource(routes[cell])) follow(cell);
    for (let cell = 0; cell < routes.length; cell++) {
      if (routes[cell] & EXIT || isClosedMouth(routes[cell])) mark(cell, IN_LAKE | TO_SAMPLE);
      else if (routes[cell] & SUBMERGED) mark(cell, IN_LAKE);
    }
  },
});
