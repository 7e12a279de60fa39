import GUI from 'lil-gui';
import type { TerrainParameters } from '../../api/index.ts';
import { ALL_PROCESSES, isStandard, nearestCell, STANDARD_BIOMES, STORM } from '../../api/maps.ts';
import { CLIMATE_PARAMETERS, DRAINAGE_PARAMETERS, MAP_PARAMETERS, type ParameterTable } from '../../api/parameters.ts';
import type { App } from '../app.ts';
import { chooseFile, download } from '../files/files.ts';
import { watch } from '../observable.ts';
import { byId, tell } from '../page.ts';
import { SETTINGS } from '../settings.ts';
import { addButtons, addParameter, bindTo } from './controls.ts';
import { addFile } from './file.ts';
import { addLessonCard, addLessons } from './lessons.ts';
import { addMaterials } from './materials.ts';
import { addNames } from './names.ts';
import { addParameters } from './parameters.ts';
import { addRivers, addSites } from './rivers.ts';
import { addSaving } from './saving.ts';
import { addSculpt } from './sculpt.ts';
import { addSteps } from './steps.ts';
import { addWindow } from './storm-window.ts';
import { addInspect, addView } from './view.ts';
import { addWorld } from './world.ts';

type Name = keyof TerrainParameters;

function namesOf(table: ParameterTable, without: readonly string[] = []): Name[] {
  return Object.keys(table).filter((name) => !without.includes(name)) as Name[];
}

function addRun(app: App, gui: GUI): void {
  const { runner } = app;
  const fill = (): Promise<void> => {
    app.chooseProcess(STORM);
    return app.fillRivers();
  };
  const choice = addButtons(gui, [
    ...ALL_PROCESSES.filter(({ teaching }) => !teaching).map((process) => ({
      label: process.label,
      help: process.help,
      press: () => app.chooseProcess(process),
      pressed: () => app.process === process,
    })),
    {
      label: 'Fill rivers',
      help: 'Fills the rivers and lakes as endless rain would, and chooses Storm. Run then moves the water.',
      press: fill,
    },
  ]);
  const transport = addButtons(gui, [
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
  const names = [...new Set(ALL_PROCESSES.flatMap(({ mainParameters }) => mainParameters))] as Name[];
  const controllers = addParameters(app, gui, names);
  watch(() => {
    choice.hidden = app.process.teaching === true;
    for (const [index, name] of names.entries()) controllers[index].show(app.process.mainParameters.includes(name));
  });
}

function addErosion(app: App, folder: GUI): void {
  addWindow(app, folder);
  for (const process of ALL_PROCESSES) {
    const speed = process.speedLimit.setting;
    const own = [
      addParameter(folder, speed, SETTINGS[speed], bindTo(app.settings, speed)),
      ...addParameters(app, folder, namesOf(process.parameters, process.mainParameters)),
    ];
    watch(() => {
      for (const controller of own) controller.show(app.process === process);
    });
  }
}

function addClimate(app: App, folder: GUI): void {
  addParameters(app, folder, namesOf(CLIMATE_PARAMETERS));
  // The view draws every lake that is deep enough to see, whatever its area.
  addParameters(app, folder, namesOf(DRAINAGE_PARAMETERS, ['lakeAreaM2', 'lakeNoiseRatio']));
  const saveBiomes = (): void =>
    download('biomes.json', new TextEncoder().encode(JSON.stringify(app.map?.terrain.biomes, undefined, 2)));
  addButtons(folder, [
    {
      label: 'Open biomes…',
      help: 'Replaces the table of biomes with a JSON file. You can also drop one on the page.',
      press: chooseFile,
    },
    { label: 'Save biomes', help: 'Saves the table of biomes as JSON, to edit.', press: saveBiomes },
    {
      label: 'Standard biomes',
      help: 'Returns to the standard table of biomes.',
      press: () => app.map && app.track(app.map.terrain.setBiomes(STANDARD_BIOMES)),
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
  addRun(app, gui);
  addLessonCard(app, gui);
  addWorld(app, gui.addFolder('World'));
  const file = gui.addFolder('File');
  addFile(app, file);
  addSaving(app, file);
  addLessons(app, gui.addFolder('Lessons'));
  addSculpt(app, gui.addFolder('Sculpt').open());
  const steps = gui.addFolder('Steps').open();
  addSteps(app, steps);
  addErosion(app, gui.addFolder('Erosion'));
  const [rivers, ground, climate] = ['Rivers and coast', 'Ground and sea', 'Climate and drainage'].map((title) =>
    gui.addFolder(title),
  );
  addRivers(app, rivers);
  addSites(app, rivers.addFolder('Sites'));
  addParameters(app, ground, namesOf(MAP_PARAMETERS));
  addClimate(app, climate);
  watch(() => {
    for (const folder of [rivers, climate, steps]) folder.show(!app.process.teaching);
  });
  addMaterials(app, gui.addFolder('Materials'));
  addNames(app, gui.addFolder('Names'));
  addView(app, gui.addFolder('View'));
  addInspect(app, gui.addFolder('Inspect'));
  const help =
    'Runs any pass, or whole steps, on both backends and shows how they differ. It also measures this machine.';
  addButtons(gui.addFolder('GPU against CPU'), [{ label: 'Compare…', help, press: () => app.track(compare(app)) }]);
  return gui;
}
