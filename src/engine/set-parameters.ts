import type { MapContext } from './context.ts';
import type { TerrainParameters } from './parameters.ts';
import { addSoil } from './start.ts';
import { uploadPaint } from './state.ts';

/** Gives a map other parameters, with the soil and the paint that follow from them. It must be called between steps. */
export async function setParameters({ state, scheduler }: MapContext, parameters: TerrainParameters): Promise<void> {
  const before = state.parameters;
  state.parameters = parameters;
  if (parameters.soilDepthM !== before.soilDepthM)
    await addSoil(state, scheduler, before.soilDepthM, parameters.soilDepthM);
  await uploadPaint(state);
}
