import type GUI from 'lil-gui';
import type { App } from '../app.ts';
import { watch } from '../observable.ts';
import { byId, make } from '../page.ts';
import { saveProject, saveRecipe } from '../storage/saving.ts';
import { browseKept } from '../storage/saving-dialog.ts';
import { addButtons } from './controls.ts';

export function addSaving(app: App, folder: GUI): void {
  addButtons(folder, [
    {
      label: 'Save project',
      help: 'Saves everything in one .thalweg file, for the app or the command line.',
      press: () => saveProject(app),
    },
    { label: 'Save recipe', help: 'Saves a small file that generates this world again.', press: () => saveRecipe(app) },
    {
      label: 'Kept maps…',
      help: 'Lists the maps that this browser has kept by itself.',
      press: () => app.track(browseKept(app)),
    },
  ]);
  // At the foot of the panel, which neither folds nor scrolls.
  const status = make('p', { id: 'kept' });
  byId('side').append(status);
  watch(() => {
    const text = app.autosave.status;
    if (status.textContent !== text) status.textContent = text;
  });
}
