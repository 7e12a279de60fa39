import type GUI from 'lil-gui';
import type { App } from '../app.ts';
import { watch } from '../observable.ts';
import { SETTINGS } from '../settings.ts';
import { placeWindow, windowOf } from '../tools/storm-window.ts';
import { addButtons, addParameter, bindTo } from './controls.ts';
import { toolButton } from './sculpt.ts';

export function addWindow(app: App, folder: GUI): void {
  const tool = toolButton(app, app.tools.window);
  const choose = (): unknown => {
    const { width = 0, height = 0 } = app.map?.terrain.grid ?? {};
    // A window as large as the map would be none.
    if (app.settings.windowCells >= Math.max(width, height))
      app.settings.windowCells = Math.max(Math.max(width, height) >> 1, SETTINGS.windowCells.min);
    return tool.press();
  };
  const row = addButtons(folder, [
    { ...tool, press: choose },
    {
      label: 'All of the map',
      help: 'Lets Storm run everywhere again.',
      press: () => app.track(placeWindow(app, undefined)),
      pressed: () => !windowOf(app),
    },
  ]);
  const resize = (): void => {
    const rect = windowOf(app);
    if (rect) void app.track(placeWindow(app, [rect.x + rect.width / 2, rect.y + rect.height / 2]));
  };
  const size = addParameter(folder, 'windowCells', SETTINGS.windowCells, bindTo(app.settings, 'windowCells', resize));
  watch(() => {
    row.hidden = !app.process.water?.windowed;
    size.show(!row.hidden);
  });
}
