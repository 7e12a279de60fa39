import type GUI from 'lil-gui';
import { defaults } from '../../domain/parameters.ts';
import { RIVER_PARAMETERS, type RiverParameters } from '../../landforms/rivers/parameters.ts';
import type { Site } from '../../landforms/rivers/sites.ts';
import type { App } from '../app.ts';
import { describeSite } from '../hud/markers.ts';
import { make } from '../page.ts';
import { SETTINGS } from '../settings.ts';
import { bindTo, type Controls } from './controls.ts';
import { toolButton } from './sculpt.ts';

function addSliders(app: App, controls: Controls, folder: GUI, names: readonly (keyof RiverParameters)[]): void {
  const fallback = defaults(RIVER_PARAMETERS);
  for (const name of names) {
    controls.parameter(folder, name, RIVER_PARAMETERS[name], {
      get: () => (app.map?.terrain.parameters ?? fallback)[name],
      set: (value) => void app.set({ [name]: value }),
    });
  }
}

export function addRivers(app: App, controls: Controls, folder: GUI): void {
  const { rivers } = app;
  controls.buttons(folder, [
    toolButton(app, app.tools.river),
    {
      label: 'Remove river',
      help: 'Removes the river whose handles are yellow, and fills its valley in.',
      press: () => rivers.removeSelected(),
    },
  ]);
  controls.buttons(folder, [
    {
      label: 'Bay rivers',
      help: 'Grows rivers inland from the bays, and carves their valleys.',
      press: () => rivers.shape('bayRivers'),
    },
    {
      label: 'Meanders',
      help: 'Cuts the bends of the larger rivers into gentle ground.',
      press: () => rivers.shape('meanders'),
    },
    { label: 'Deltas', help: RIVER_PARAMETERS.deltas.help, press: () => rivers.shape('deltas') },
    { label: 'Shores', help: RIVER_PARAMETERS.shores.help, press: () => rivers.shape('shores') },
  ]);
  addSliders(app, controls, folder, [
    'bayRivers',
    'bayRiverLengthPercent',
    'maxCutPercent',
    'meandersPercent',
    'riverWidthScale',
  ]);
}

export function addSites(app: App, controls: Controls, folder: GUI): void {
  const show = (): void => {
    app.settings.rivers ||= app.settings.sites;
    app.drainageUpdater.invalidate();
    app.repaint();
  };
  controls.parameter(folder, 'show sites', SETTINGS.sites, bindTo(app.settings, 'sites', show));
  addSliders(app, controls, folder, ['sites', 'navigableAreaM2', 'navigableSlopePercent']);
  const list = make('div', { id: 'sites' });
  folder.$children.append(list);
  let shown: readonly Site[] | undefined;
  controls.onRefresh(() => {
    const sites = app.settings.sites ? app.drainageUpdater.riverMap?.sites : undefined;
    if (JSON.stringify(sites) === JSON.stringify(shown)) return;
    shown = sites;
    const rows = (sites ?? []).map((site) => {
      const { title, text } = describeSite(site);
      const onclick = (): void => app.lookAt(site.place, site.heightM);
      return make('button', { type: 'button', onclick }, make('strong', {}, title), text);
    });
    list.replaceChildren(...rows);
  });
}
