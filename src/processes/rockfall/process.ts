/** Rockfall: cliffs shed debris, which gathers below them as scree. */
import { type Field, FLOATS, UINTS } from '../../compute/field.ts';
import { call, type UniformValues } from '../../compute/pass.ts';
import { scoped } from '../../compute/scope.ts';
import { trialsOf } from '../../compute/trial.ts';
import type { Grid } from '../../core/grid.ts';
import { hash } from '../../core/hash.ts';
import { radians } from '../../core/math.ts';
import { rowAreasOf } from '../../core/row-areas.ts';
import { GROUND_UNITS_PER_M } from '../../domain/cells.ts';
import { seaLevel } from '../../domain/map-parameters.ts';
import { takeSurface } from '../../drainage/surface.ts';
import { rockUniforms } from '../ages/coefficients.ts';
import { FACE_TABLE, faceTable } from '../ages/creep.ts';
import { rock } from '../ages/rock.ts';
import type { Process, ProcessMap, Simulation } from '../process.ts';
import { ROCK_PARAMETERS, ROCKFALL_PARAMETERS, ROCKFALL_STEP_YEARS, type RockfallParameters } from './parameters.ts';
import { SLIDE_COUNTERS, slide } from './slide.ts';

/** Debris goes a cell in each. */
const SLIDES_A_STEP = 8;

function screeFaces(grid: Grid, { screeAngleDeg }: RockfallParameters): Uint32Array {
  return faceTable(grid, 1, 0, Math.tan(radians(screeAngleDeg)));
}

function slideUniforms(
  parameters: RockfallParameters,
  masked: boolean,
  seed: number,
): UniformValues<typeof slide.uniforms> {
  const weatheringM = ((parameters.weatheringMmPerYear / 1000) * ROCKFALL_STEP_YEARS) / SLIDES_A_STEP;
  return {
    wrap: Number(parameters.edges === 'wrapped'),
    seaLevel: seaLevel(parameters),
    weathering: weatheringM * GROUND_UNITS_PER_M,
    masked: Number(masked),
    seed,
  };
}

function create({ backend, grid, scale, fields, layers, clock }: ProcessMap): Simulation<RockfallParameters> {
  const counterSet = backend.createCounterSet(SLIDE_COUNTERS, rowAreasOf(grid));
  return {
    step: ({ parameters, masked, routing }) =>
      scoped(backend, grid, async (scope) => {
        const [surface, hardness, faces] = [
          await routing.copyGround(scope),
          await scope.field(FLOATS),
          await scope.field(FACE_TABLE),
        ];
        const beds = rockUniforms(grid, scale, parameters, clock.raisedM);
        await routing.onCopy.run(call(rock, { fields: { ...fields, surface, hardness }, p: beds }));
        scope.free(surface);
        await backend.write(faces, screeFaces(grid, parameters));
        const own = { ...fields, hardness, faces, debris: layers.debris as Field<'r32uint'> };
        for (let done = 0; done < SLIDES_A_STEP; done++) {
          const p = slideUniforms(parameters, masked, hash(clock.rockfallSteps, done, 0));
          await routing.uninterrupted.run(call(slide, { fields: own, p, counterSet }));
        }
        backend.freeBackBuffer(own.debris);
      }),
    flows: async () => ({ groundResized: (await counterSet.readSums()).resized }),
    destroy: () => counterSet.destroy(),
  };
}

const trials: Process<RockfallParameters>['trials'] = [
  trialsOf(slide, ({ grid, parameters }) =>
    [false, true].map((masked) => ({
      p: slideUniforms(parameters, masked, 3),
      tables: { faces: screeFaces(grid, { ...parameters, screeAngleDeg: 8 }) },
    })),
  ),
];

export const ROCKFALL = {
  name: 'rockfall',
  label: 'Rockfall',
  help: 'Steep rock breaks up, and gathers below its cliffs as scree.',
  parameters: ROCKFALL_PARAMETERS,
  otherParameters: ROCK_PARAMETERS,
  mainParameters: ['weatheringMmPerYear', 'screeAngleDeg'],
  layers: { debris: { type: UINTS, unitsPerM: GROUND_UNITS_PER_M, inSoil: true } },
  clock: ['rockfallSteps'],
  stepName: 'step',
  defaultSteps: 50,
  speedLimit: { setting: 'rockfallStepsPerSecond', default: 8, max: 1000 },
  elapsed: (clock) => ({ amount: clock.rockfallSteps * ROCKFALL_STEP_YEARS, unit: 'years' }),
  passes: [takeSurface, rock, slide],
  trials,
  create,
} as const satisfies Process<RockfallParameters>;
