/** A small process, whose snow lies on ground above a line. It has a layer, a parameter and a pass of its own. */
import { UINTS } from '../../src/compute/field.ts';
import { call, definePass, eachCell } from '../../src/compute/pass.ts';
import { trialsOf } from '../../src/compute/trial.ts';
import { CELL_CONSTANTS, CELLS, groundAt, toGround } from '../../src/domain/cells.ts';
import type { Process } from '../../src/processes/process.ts';

const fall = definePass({
  name: 'snow/fall',
  constants: CELL_CONSTANTS,
  fields: { snow: ['update', UINTS], cells: ['read', CELLS] },
  uniforms: { line: 'i32' },
  tolerance: 0,
  twin({ snow, cells, p, width, rect }) {
    eachCell(rect, width, (index) => {
      if (groundAt(cells, index) > p.line) snow[index]++;
    });
  },
});

export const SNOW_SHADER = `
fn cell(at: vec2i) {
  textureStore(snow, at, read_snow(at) + vec4u(u32(bitcast<i32>(read_cells(at).x) > p.line)));
}`;

export const SNOW: Process<{ snowLineM: number }> = {
  name: 'snow',
  label: 'Snow',
  help: 'A centimetre a step.',
  parameters: {
    snowLineM: { label: 'Snow line', unit: 'm', min: 0, max: 9000, default: 20, help: 'Snow lies above it.' },
  },
  mainParameters: ['snowLineM'],
  layers: { snow: { type: UINTS, unitsPerM: 100 } },
  clock: ['snowSteps'],
  stepName: 'step',
  defaultSteps: 7,
  speedLimit: { setting: 'snowStepsPerSecond', default: 30, max: 100 },
  passes: [fall],
  trials: [trialsOf(fall, () => [{ p: { line: toGround(20) } }])],
  create: ({ fields, layers }) => ({
    step: ({ scheduler, parameters }) =>
      scheduler.run(call(fall, { fields: { ...fields, ...layers }, p: { line: toGround(parameters.snowLineM) } })),
    flows: async () => ({}),
    destroy() {},
  }),
};
