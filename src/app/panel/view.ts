import type GUI from 'lil-gui';
import type { App } from '../app.ts';
import { watch } from '../observable.ts';
import { report } from '../page.ts';
import { SETTINGS } from '../settings.ts';
import { addButtons, addParameter, bindTo } from './controls.ts';
import { toolButton } from './sculpt.ts';

type Name = keyof typeof SETTINGS;

export function addView(app: App, folder: GUI): void {
  const { camera, settings } = app;
  const add = (names: Name[], shown = (): boolean => true, then?: () => void): void => {
    for (const name of names) {
      const controller = addParameter(folder, name, SETTINGS[name], bindTo(settings, name, then));
      watch(() => controller.show(shown()));
    }
  };
  const shaded = app.backend.kind === 'gpu';
  const flat = (): boolean => camera.projection === 'map';
  // Both colour all of the ground, so ticking one clears the other.
  const only = (ticked: 'natural' | 'bands', other: 'natural' | 'bands') => (): void => {
    settings[other] &&= !settings[ticked];
  };
  add(['overlay']);
  add(['natural'], undefined, only('natural', 'bands'));
  add(['rivers']);
  add(['bands'], flat, only('bands', 'natural'));
  add(['contours'], flat);
  add(['relativeDepth', 'wipe']);
  add(['wipePercent'], () => settings.wipe);
  add(['slab', 'sunAzimuthDeg', 'sunElevationDeg'], () => !camera.topDown);
  add(['shadeAzimuthDeg'], () => shaded && camera.topDown);
  const film = (): Promise<void> =>
    import('../files/time-lapse.ts').then(({ recordTimeLapse }) => recordTimeLapse(app)).catch(report);
  addButtons(folder, [
    { label: 'Time-lapse…', help: 'Runs the chosen model, and saves the view of it as a video.', press: film },
  ]);
  if (!shaded) return;
  addParameter(folder, 'exaggeration', SETTINGS.exaggeration, {
    get: () => settings.exaggeration,
    set: (value) => app.setExaggeration(value as number),
  });
}

export function addInspect(app: App, folder: GUI): void {
  addButtons(
    folder,
    [app.tools.inspect, app.tools.catchment, app.tools.section].map((tool) => toolButton(app, tool)),
  );
  const again = (): void => app.chooseCatchment(app.catchmentAt?.place);
  const snap = addParameter(folder, 'snapPixels', SETTINGS.snapPixels, bindTo(app.settings, 'snapPixels', again));
  const exporting = addButtons(folder, [
    {
      label: 'Export catchment',
      help: 'Saves the outline of the chosen catchment as GeoJSON, with its area and discharge.',
      press: () =>
        import('../files/export-catchment.ts').then(({ exportCatchment }) => exportCatchment(app)).catch(report),
    },
  ]);
  watch(() => {
    snap.show(app.tool === app.tools.catchment);
    exporting.hidden = app.tool !== app.tools.catchment;
  });
  for (const name of ['section', 'totals'] as const) {
    addParameter(folder, name, SETTINGS[name], bindTo(app.settings, name));
  }
}
