import type GUI from 'lil-gui';
import type { App } from './app.ts';
import { type Binding, bindTo, type Controls } from './controls.ts';
import { SETTINGS } from './settings.ts';

export function addLandscape(app: App, controls: Controls, folder: GUI): void {
  const { settings } = app;
  const seed = controls.text(
    folder,
    'seed',
    'Seed',
    'Any text. Press Enter or Generate to see its landscape.',
    bindTo(app, 'seed'),
  );
  seed.domElement.addEventListener('keydown', (event) => event.key === 'Enter' && void app.generate());
  const width: Binding<number> = {
    get: () => settings.width,
    set: (value) => {
      if (settings.height === settings.width) settings.height = value;
      settings.width = value;
      app.changed();
    },
  };
  controls.parameter(folder, 'width', SETTINGS.width, width);
  controls.parameter(
    folder,
    'height',
    SETTINGS.height,
    bindTo(settings, 'height', () => app.changed()),
  );
  const surprise = (): Promise<void> => {
    app.seed = String(Math.floor(Math.random() * 1e6));
    return app.generate();
  };
  controls.buttons(folder, [
    { label: 'Generate', help: 'Replaces the map with this seed’s landscape.', press: () => app.generate() },
    { label: 'Random seed', help: 'Replaces the map with another landscape.', press: surprise },
  ]);
}
