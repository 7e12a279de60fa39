import GUI, { type Controller } from 'lil-gui';
import { isStandard, STANDARD_BIOMES } from '../../climate/biomes.ts';
import { CLIMATE_PARAMETERS } from '../../climate/parameters.ts';
import { MAP_PARAMETERS } from '../../domain/map-parameters.ts';
import { defaults, type ParameterTable } from '../../domain/parameters.ts';
import { DRAINAGE_PARAMETERS } from '../../drainage/parameters.ts';
import { TERRAIN_PARAMETERS, type TerrainParameters } from '../../engine/parameters.ts';
import { type Model, nearestCell } from '../../engine/probe.ts';
import type { App } from '../app.ts';
import { chooseFile, download } from '../files/files.ts';
import { MODELS } from '../models.ts';
import { byId, tell } from '../page.ts';
import { SETTINGS } from '../settings.ts';
import { bindTo, Controls } from './controls.ts';
import { addFile } from './file.ts';
import { addLessonCard, addLessons } from './lessons.ts';
import { addRivers, addSites } from './rivers.ts';
import { addSaving } from './saving.ts';
import { addSculpt } from './sculpt.ts';
import { addWindow } from './storm-window.ts';
import { addInspect, addView } from './view.ts';
import { addWorld } from './world.ts';

type Name = keyof TerrainParameters;

const ALL_MODELS = Object.keys(MODELS) as Model[];

function namesOf(table: ParameterTable, without: readonly string[] = []): Name[] {
  return Object.keys(table).filter((name) => !without.includes(name)) as Name[];
}

function addParameters(app: App, controls: Controls, folder: GUI, names: readonly Name[]): Controller[] {
  const fallback = defaults(TERRAIN_PARAMETERS);
  return names.map((name) =>
    controls.parameter(folder, name, TERRAIN_PARAMETERS[name], {
      get: () => (app.map?.terrain.parameters ?? fallback)[name],
      set: (value) => void app.set({ [name]: value }),
    }),
  );
}

function addRun(app: App, controls: Controls, gui: GUI): void {
  const { runner } = app;
  const fill = (): Promise<void> => {
    app.setModel('storm');
    return app.fillRivers();
  };
  const choice = controls.buttons(gui, [
    ...(['storm', 'ages'] as const).map((model) => ({
      ...MODELS[model],
      press: () => app.setModel(model),
      pressed: () => app.model === model,
    })),
    {
      label: 'Fill rivers',
      help: 'Fills the rivers and lakes as endless rain would, and chooses Storm. Run then moves the water.',
      press: fill,
    },
  ]);
  const transport = controls.buttons(gui, [
    { label: 'Run', help: 'Lets time run.', press: () => app.play(), pressed: () => runner.running },
    {
      label: 'Pause',
      help: 'Stops time. Brushes still work.',
      press: () => runner.pause(),
      pressed: () => !runner.running,
    },
    { label: 'Step', help: 'Runs one step, and pauses.', press: () => app.step() },
    {
      label: 'Reset terrain',
      help: 'Returns to the ground as it was opened, or to the experiment’s start.',
      press: () => app.reset(),
    },
  ]);
  transport.id = 'transport';
  const names = [...new Set(ALL_MODELS.flatMap((model) => MODELS[model].main))];
  const controllers = addParameters(app, controls, gui, names);
  controls.onRefresh(() => {
    choice.hidden = app.model === 'simple';
    for (const [index, name] of names.entries()) controllers[index].show(MODELS[app.model].main.includes(name));
  });
}

function addErosion(app: App, controls: Controls, folder: GUI): void {
  addWindow(app, controls, folder);
  for (const model of ALL_MODELS) {
    const { table, main, speed } = MODELS[model];
    const own = [
      controls.parameter(folder, speed, SETTINGS[speed], bindTo(app.settings, speed)),
      ...addParameters(app, controls, folder, namesOf(table, main)),
    ];
    controls.onRefresh(() => {
      for (const controller of own) controller.show(app.model === model);
    });
  }
}

function addClimate(app: App, controls: Controls, folder: GUI): void {
  addParameters(app, controls, folder, namesOf(CLIMATE_PARAMETERS));
  // The view draws every lake that is deep enough to see, whatever its area.
  addParameters(app, controls, folder, namesOf(DRAINAGE_PARAMETERS, ['lakeAreaM2', 'lakeNoiseRatio']));
  const saveBiomes = (): void =>
    download('biomes.json', new TextEncoder().encode(JSON.stringify(app.map?.terrain.biomes, undefined, 2)));
  controls.buttons(folder, [
    {
      label: 'Open biomes…',
      help: 'Replaces the table of biomes with a JSON file. You can also drop one on the page.',
      press: chooseFile,
    },
    { label: 'Save biomes', help: 'Saves the table of biomes as JSON, to edit.', press: saveBiomes },
    {
      label: 'Standard biomes',
      help: 'Returns to the standard table of biomes.',
      press: () => app.map && app.track(app.map.terrain.setBiomes(STANDARD_BIOMES).then(() => app.repaint())),
      pressed: () => isStandard(app.map?.terrain.biomes ?? STANDARD_BIOMES),
    },
  ]);
}

async function compare(app: App): Promise<void> {
  const { backend, map, camera } = app;
  if (!map) return tell('There is no map yet to compare on.');
  const { openComparison } = await import('../compare/compare.ts');
  await openComparison({
    backend,
    terrain: map.terrain,
    centre: nearestCell(map.terrain.grid, camera.toCell(camera.target)),
  });
}

/** In the order of the work: get a map, shape it, look at it. */
export function createPanel(app: App): GUI {
  const gui = new GUI({ container: byId('panel'), title: 'Controls', closeFolders: true });
  const controls = new Controls();
  addRun(app, controls, gui);
  addLessonCard(app, controls, gui);
  addWorld(app, controls, gui.addFolder('World'));
  const file = gui.addFolder('File');
  addFile(app, controls, file);
  addSaving(app, controls, file);
  addLessons(app, controls, gui.addFolder('Lessons'));
  addSculpt(app, controls, gui.addFolder('Sculpt').open());
  addErosion(app, controls, gui.addFolder('Erosion'));
  const [rivers, ground, climate] = ['Rivers and coast', 'Ground and sea', 'Climate and drainage'].map((title) =>
    gui.addFolder(title),
  );
  addRivers(app, controls, rivers);
  addSites(app, controls, rivers.addFolder('Sites'));
  addParameters(app, controls, ground, namesOf(MAP_PARAMETERS));
  addClimate(app, controls, climate);
  controls.onRefresh(() => {
    for (const folder of [rivers, climate]) folder.show(app.model !== 'simple');
  });
  addView(app, controls, gui.addFolder('View'));
  addInspect(app, controls, gui.addFolder('Inspect'));
  const help =
    'Runs any pass, or whole steps, on both backends and shows how they differ. It also measures this machine.';
  controls.buttons(gui.addFolder('GPU against CPU'), [
    { label: 'Compare…', help, press: () => app.track(compare(app)) },
  ]);
  app.listeners.add(() => controls.refresh());
  controls.refresh();
  return gui;
}
