import type GUI from 'lil-gui';
import type { Controller } from 'lil-gui';
import type { TerrainParameters } from '../../api/index.ts';
import { defaults, TERRAIN_PARAMETERS } from '../../api/parameters.ts';
import type { App } from '../app.ts';
import { addParameter } from './controls.ts';

/** Controls for parameters of the open map. */
export function addParameters(app: App, folder: GUI, names: readonly (keyof TerrainParameters)[]): Controller[] {
  const fallback = defaults(TERRAIN_PARAMETERS);
  return names.map((name) =>
    addParameter(folder, name, TERRAIN_PARAMETERS[name], {
      get: () => (app.map?.terrain.parameters ?? fallback)[name],
      set: (value) => void app.set({ [name]: value }),
    }),
  );
}
