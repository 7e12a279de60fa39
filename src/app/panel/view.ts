import type GUI from 'lil-gui';
import type { App } from '../app.ts';
import { report } from '../page.ts';
import { SETTINGS } from '../settings.ts';
import { bindTo, type Controls } from './controls.ts';
import { toolButton } from './sculpt.ts';

type Name = keyof typeof SETTINGS;

export function addView(app: App, controls: Controls, folder: GUI): void {
  const { camera, settings } = app;
  const add = (names: Name[], then: () => void, shown = (): boolean => true): void => {
    for (const name of names) {
      const controller = controls.parameter(folder, name, SETTINGS[name], bindTo(settings, name, then));
      controls.onRefresh(() => controller.show(shown()));
    }
  };
  const redraw = (): void => {
    app.drainageUpdater.invalidate();
    app.repaint();
  };
  const respond = (): void => {
    app.display.respond();
    app.changed();
  };
  const shaded = app.backend.kind === 'gpu';
  // Both colour all of the ground, so ticking one clears the other.
  const only = (ticked: 'natural' | 'bands', other: 'natural' | 'bands') => (): void => {
    settings[other] &&= !settings[ticked];
    redraw();
  };
  add(['overlay'], redraw);
  add(['natural'], only('natural', 'bands'));
  add(['rivers'], redraw);
  add(['bands'], only('bands', 'natural'), () => camera.projection === 'map');
  add(['contours'], respond, () => camera.projection === 'map');
  add(['relativeDepth', 'wipe'], respond);
  add(['wipePercent'], respond, () => settings.wipe);
  add(['sunAzimuthDeg', 'sunElevationDeg'], respond, () => !camera.topDown);
  add(['shadeAzimuthDeg'], respond, () => shaded && camera.topDown);
  if (!shaded) return;
  controls.parameter(folder, 'exaggeration', SETTINGS.exaggeration, {
    get: () => settings.exaggeration,
    set: (value) => app.setExaggeration(value as number),
  });
}

export function addInspect(app: App, controls: Controls, folder: GUI): void {
  controls.buttons(
    folder,
    [app.tools.inspect, app.tools.catchment, app.tools.section].map((tool) => toolButton(app, tool)),
  );
  const again = (): void => app.chooseCatchment(app.drainageUpdater.chosen?.place);
  const snap = controls.parameter(folder, 'snapPixels', SETTINGS.snapPixels, bindTo(app.settings, 'snapPixels', again));
  const exporting = controls.buttons(folder, [
    {
      label: 'Export catchment',
      help: 'Saves the outline of the chosen catchment as GeoJSON, with its area and discharge.',
      press: () =>
        import('../files/export-catchment.ts').then(({ exportCatchment }) => exportCatchment(app)).catch(report),
    },
  ]);
  controls.onRefresh(() => {
    snap.show(app.tool === app.tools.catchment);
    exporting.hidden = app.tool !== app.tools.catchment;
  });
  for (const name of ['section', 'totals'] as const) {
    controls.parameter(
      folder,
      name,
      SETTINGS[name],
      bindTo(app.settings, name, () => app.changed()),
    );
  }
}
