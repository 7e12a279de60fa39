import type GUI from 'lil-gui';
import { type NamedPlace, PLACE_KINDS } from '../../api/maps.ts';
import type { App } from '../app.ts';
import { watch } from '../observable.ts';
import { SETTINGS } from '../settings.ts';
import { addButtons, addFinishedText, addParameter, bindTo } from './controls.ts';
import { toolButton } from './sculpt.ts';

const KIND = {
  label: 'Kind',
  choices: PLACE_KINDS,
  default: 'town',
  help: 'A river’s name is printed along the nearest river.',
} as const;

export function addNames(app: App, folder: GUI): void {
  const tool = app.tools.names;
  const chosen = (): NamedPlace | undefined => tool.places[tool.chosen ?? -1];
  addParameter(
    folder,
    'names',
    SETTINGS.names,
    bindTo(app.settings, 'names', () => void (app.settings.names && tool.complete())),
  );
  addFinishedText(folder, 'title', 'Title', 'Of the printed map. Without one, it is named after its first town.', {
    get: () => app.map?.terrain.names.title ?? '',
    set: (title) => app.track(tool.set(() => ({ title: title.trim() || undefined }), { label: 'Title' })),
  });
  const another = (): Promise<void> => {
    app.settings.names = true;
    return tool.makeUp((app.map?.terrain.names.seed ?? 1) + 1);
  };
  addButtons(folder, [
    toolButton(app, tool),
    {
      label: 'New names',
      help: 'Finds the towns, rivers and ranges anew, and names them with other sounds. Undo brings yours back.',
      press: another,
    },
  ]);
  const own = [
    addFinishedText(folder, 'place name', 'Name', 'Of the chosen place.', {
      get: () => chosen()?.name ?? '',
      set: (name) => app.track(tool.change({ name }, { label: 'Rename' })),
    }).domElement,
    addParameter(folder, 'place kind', KIND, {
      get: () => chosen()?.kind ?? 'town',
      set: (kind) => app.track(tool.change({ kind: kind as NamedPlace['kind'] }, { label: 'Kind of place' })),
    }).domElement,
    addButtons(folder, [
      { label: 'Remove name', help: 'Takes the chosen place off the map.', press: () => app.track(tool.remove()) },
    ]),
  ];
  watch(() => {
    for (const element of own) element.hidden = app.tool !== tool || !chosen();
  });
}
