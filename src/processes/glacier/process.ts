/** Glaciers: ice above a snow line, and the troughs that it cuts. */
import { UINTS } from '../../compute/field.ts';
import { sample } from '../../compute/sample.ts';
import { trialsOf } from '../../compute/trial.ts';
import { GROUND_UNITS_PER_M } from '../../domain/cells.ts';
import { seaLevel } from '../../domain/map-parameters.ts';
import { routeUniforms } from '../../drainage/network.ts';
import { route } from '../../drainage/route.ts';
import { takeSurface } from '../../drainage/surface.ts';
import type { Process } from '../process.ts';
import { Glaciers } from './glaciers.ts';
import { grind } from './grind.ts';
import { iceFlow } from './ice-flow.ts';
import { GLACIER_PARAMETERS, GLACIER_STEP_YEARS, type GlacierParameters } from './parameters.ts';
import { troughs } from './troughs.ts';

const trials: Process<GlacierParameters>['trials'] = [
  trialsOf(iceFlow, ({ scale, parameters }) =>
    [0, 0.3].map((share) => ({ p: { ...routeUniforms(parameters), snowLineM: share * scale.reliefM } })),
  ),
  trialsOf(troughs, ({ parameters }) => [
    {
      p: { ...routeUniforms(parameters), reach: 4, share: 0.5, lowestM: -50, basinsPerCell: 0.1 },
      inputs: { iceFlow: 'hardness' },
    },
  ]),
  trialsOf(grind, ({ grid, parameters }) => {
    const coarseSize = [grid.width, grid.height].map((side) => Math.ceil(side / 2));
    const p = { ...routeUniforms(parameters), coarseSize, snowLineM: 0, seaLevel: seaLevel(parameters) };
    return [{ p, inputs: { glaciers: 'rock', ice: 'debris' } }];
  }),
];

export const GLACIER = {
  name: 'glacier',
  label: 'Glaciers',
  help: 'Ice gathers above a snow line, and cuts cirques, troughs and fjords.',
  parameters: GLACIER_PARAMETERS,
  mainParameters: ['snowLinePercent', 'iceCuttingMmPerYear'],
  layers: { ice: { type: UINTS, unitsPerM: GROUND_UNITS_PER_M } },
  // The snow line is measured on the land as it was at the first step.
  clock: ['glacierSteps', 'lowestLandM', 'middleLandM', 'highestLandM'],
  stepName: 'step',
  defaultSteps: 30,
  speedLimit: { setting: 'glacierStepsPerSecond', default: 4, max: 1000 },
  elapsed: (clock) => ({ amount: clock.glacierSteps * GLACIER_STEP_YEARS, unit: 'years' }),
  passes: [takeSurface, sample, route, iceFlow, troughs, grind],
  trials,
  create: (map) => new Glaciers(map),
} as const satisfies Process<GlacierParameters>;
