import type { Scope } from '../compute/scope.ts';
import { RAINFALL, yearlyRainOf } from '../domain/paint.ts';
import { copySurface } from '../drainage/surface.ts';
import type { TerrainParameters } from '../engine/parameters.ts';
import type { TerrainProcess } from '../engine/processes.ts';
import type { ProcessMap, StepInputs, StepRouting } from '../processes/process.ts';

/** Gives a function that runs one step. Springs do not pour and no wind brings rain, so only the process's own passes run. */
export function stepperOn(
  map: ProcessMap,
  scope: Scope,
  process: TerrainProcess,
  { parameters, painted, masked, scheduler }: Omit<StepInputs<TerrainParameters>, 'routing'>,
): () => Promise<void> {
  const simulation = scope.own(process.create(map));
  const routing: StepRouting = {
    uninterrupted: scheduler,
    onCopy: scheduler,
    copyGround: (own) => copySurface(scheduler, own, map.fields.cells),
    rainfallOn: async (own) => {
      const rainfall = await own.field(RAINFALL);
      await map.backend.write(rainfall, yearlyRainOf(await map.backend.read(map.fields.paint), map.grid));
      return rainfall;
    },
  };
  return async () => {
    await simulation.step({ parameters, painted, masked, scheduler, routing });
    map.clock[process.clock[0]]++;
  };
}
