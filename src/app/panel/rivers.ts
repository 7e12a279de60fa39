import type GUI from 'lil-gui';
import type { Site } from '../../api/index.ts';
import { RIVER_PARAMETERS } from '../../api/parameters.ts';
import type { App } from '../app.ts';
import { describeSite } from '../hud/markers.ts';
import { watch } from '../observable.ts';
import { make } from '../page.ts';
import { SETTINGS } from '../settings.ts';
import { addButtons, addParameter, bindTo } from './controls.ts';
import { addParameters } from './parameters.ts';
import { toolButton } from './sculpt.ts';

export function addRivers(app: App, folder: GUI): void {
  const { rivers } = app;
  addButtons(folder, [
    toolButton(app, app.tools.river),
    {
      label: 'Remove river',
      help: 'Removes the river whose handles are yellow, and fills its valley in.',
      press: () => rivers.removeSelected(),
    },
  ]);
  addButtons(folder, [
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
  addParameters(app, folder, [
    'bayRivers',
    'bayRiverLengthPercent',
    'maxCutPercent',
    'meandersPercent',
    'riverWidthScale',
  ]);
}

export function addSites(app: App, folder: GUI): void {
  const show = (): void => {
    app.settings.rivers ||= app.settings.sites;
  };
  addParameter(folder, 'show sites', SETTINGS.sites, bindTo(app.settings, 'sites', show));
  addParameters(app, folder, ['sites', 'navigableAreaM2', 'navigableSlopePercent']);
  const list = make('div', { id: 'sites' });
  folder.$children.append(list);
  let shown: readonly Site[] | undefined;
  watch(() => {
    const sites = app.settings.sites ? app.drainageUpdater.shown.riverMap?.sites : undefined;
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
