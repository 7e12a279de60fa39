/** Ages: uplift, creep and the stream-power law, over geological time. */
import { CLIMATE_PARAMETERS } from '../../climate/parameters.ts';
import { trialsOf } from '../../compute/trial.ts';
import { discharge } from '../../drainage/discharge.ts';
import { routeUniforms } from '../../drainage/network.ts';
import { DRAINAGE_PARAMETERS } from '../../drainage/parameters.ts';
import { route } from '../../drainage/route.ts';
import { runoff } from '../../drainage/runoff.ts';
import { takeSurface } from '../../drainage/surface.ts';
import type { Process } from '../process.ts';
import { Ages } from './ages.ts';
import { carry } from './carry.ts';
import { inciseUniforms, rockUniforms, shiftFaces, shiftUniforms } from './coefficients.ts';
import { incise } from './incise.ts';
import { AGES_PARAMETERS, type AgesParameters } from './parameters.ts';
import { rock } from './rock.ts';
import { settle } from './settle.ts';
import { shelf } from './shelf.ts';
import { upliftAndCreep } from './uplift-creep.ts';

const { rainMmPerYear, landEvaporationMmPerYear, lakeEvaporationMmPerYear } = DRAINAGE_PARAMETERS;

const trials: Process<AgesParameters>['trials'] = [
  trialsOf(upliftAndCreep, ({ grid, parameters }) =>
    [1, 1, 4, 64].map((stride, index) => {
      const own = { ...parameters, soilDepthM: 0.002, creepM2PerYear: parameters.creepM2PerYear * stride ** 2 };
      const [level, last] = [{ stride, calls: 1, share: 1 }, stride === 1];
      const p = shiftUniforms(own, level, { last, masked: index % 2 === 1, seed: 3 });
      return { p, tables: { faces: shiftFaces(grid, own, level, last) } };
    }),
  ),
  trialsOf(rock, ({ grid, scale, parameters }) => [{ p: rockUniforms(grid, scale, parameters, 40) }]),
  trialsOf(incise, ({ grid, scale, parameters }) => [
    { p: inciseUniforms(grid, scale, parameters, 5), inputs: { change: 'surface' } },
  ]),
  trialsOf(carry, ({ parameters }) =>
    ['change', 'hugeChange'].map((change) => ({
      p: { ...routeUniforms(parameters), keptAtSea: 100 },
      inputs: { change },
    })),
  ),
  trialsOf(shelf, ({ parameters }) =>
    [0, 1].map((last) => ({ p: { ...routeUniforms(parameters), last }, inputs: { gains: 'debris' } })),
  ),
  trialsOf(settle, () => [0, 1].map((masked) => ({ p: { soil: 9000, masked } }))),
];

export const AGES = {
  name: 'ages',
  label: 'Ages',
  help: 'Land rises and rivers carve whole valleys, thousands of years a step.',
  parameters: AGES_PARAMETERS,
  otherParameters: { ...CLIMATE_PARAMETERS, rainMmPerYear, landEvaporationMmPerYear, lakeEvaporationMmPerYear },
  mainParameters: ['upliftMmPerYear', 'incisionMmPerYear'],
  // The last is how far the strata have been lifted.
  clock: ['agesSteps', 'agesYears', 'raisedM'],
  stepName: 'step',
  defaultSteps: 50,
  speedLimit: { setting: 'agesStepsPerSecond', default: 8, max: 1000 },
  elapsed: (clock) => ({ amount: clock.agesYears, unit: 'years' }),
  stepParameter: 'yearsPerStep',
  passes: [upliftAndCreep, takeSurface, route, runoff, discharge, rock, incise, carry, shelf, settle],
  trials,
  create: (map) => new Ages(map),
} as const satisfies Process<AgesParameters>;
