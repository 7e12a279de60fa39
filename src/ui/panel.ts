import GUI, { type Controller } from 'lil-gui';
import { AGES_PARAMETERS } from '../ages/parameters.ts';
import { BRUSH_PARAMETERS, type Brush } from '../brushes/stroke.ts';
import { CLIMATE_PARAMETERS } from '../climate/parameters.ts';
import { MAP_PARAMETERS } from '../core/map-parameters.ts';
import { defaults, type ParameterTable } from '../core/parameters.ts';
import { DRAINAGE_PARAMETERS } from '../drainage/parameters.ts';
import { TERRAIN_PARAMETERS, type TerrainParameters } from '../map/parameters.ts';
import { STORM_PARAMETERS } from '../storm/parameters.ts';
import type { App, Model } from './app.ts';
import { type Button, bindTo, Controls } from './controls.ts';
import { chooseFile, download } from './files.ts';
import { byId } from './page.ts';
import { addFile } from './panel-file.ts';
import { addRivers, addSites } from './panel-rivers.ts';
import { addWorld } from './panel-world.ts';
import { SETTINGS } from './settings.ts';

type Name = keyof TerrainParameters;

/** `main` is what stands at the top of the panel, outside the model's folder. */
const MODELS = {
  storm: {
    label: 'Storm',
    help: 'Water runs, ponds, cuts and silts, a few seconds a step.',
    table: STORM_PARAMETERS,
    main: ['raining', 'rainMmPerHour'],
    speed: 'stepsPerSecond',
  },
  ages: {
    label: 'Ages',
    help: 'Land rises and rivers carve whole valleys, thousands of years a step.',
    table: AGES_PARAMETERS,
    main: ['upliftMmPerYear', 'incisionMmPerYear'],
    speed: 'agesStepsPerSecond',
  },
} as const satisfies Record<Model, unknown>;

const TOOL_HELP: Readonly<Record<Brush['tool'], string>> = {
  raise: 'Drag on the map to build ground up.',
  lower: 'Drag on the map to dig ground away.',
  smooth: 'Drag on the map to even the ground out.',
  flatten: 'Drag to level the ground at the height where you start.',
  roughen: 'Drag to add bumps.',
  erode: 'Drag to cut gullies.',
  spring: 'Click to add a spring.',
  mask: 'Drag to protect ground.',
  rain: 'Drag on the map to pour water.',
  uplift: 'Drag on the map to make the land there rise faster in Ages.',
  hardness: 'Drag on the map to make the rock there harder.',
  rainfall: 'Drag on the map to make more rain fall there.',
};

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
  const models = Object.keys(MODELS) as Model[];
  controls.buttons(
    gui,
    models.map((model) => ({ ...MODELS[model], press: () => app.setModel(model), pressed: () => app.model === model })),
  );
  controls.buttons(gui, [
    { label: 'Run', help: 'Lets time run.', press: () => runner.start(), pressed: () => runner.running },
    {
      label: 'Pause',
      help: 'Stops time. Brushes still work.',
      press: () => runner.pause(),
      pressed: () => !runner.running,
    },
    { label: 'Step', help: 'Runs one step, and pauses.', press: () => app.step() },
    { label: 'Reset terrain', help: 'Returns to the ground as it was opened, dry.', press: () => app.reset() },
  ]);
  for (const model of models) {
    const { main, speed } = MODELS[model];
    const own = [
      ...addParameters(app, controls, gui, main),
      controls.parameter(gui, speed, SETTINGS[speed], bindTo(app.settings, speed)),
    ];
    controls.onRefresh(() => {
      for (const controller of own) controller.show(app.model === model);
    });
  }
  const help = 'Starts Storm with running rivers and full lakes, as they would stand after endless rain.';
  const fill = (): Promise<void> => {
    app.setModel('storm');
    return app.fillRivers();
  };
  controls.buttons(gui, [{ label: 'Fill rivers', help, press: fill }]);
}

function addTools(app: App, controls: Controls, folder: GUI): void {
  const pointing = (label: string, pointer: App['pointer'], help: string): Button => ({
    label,
    help,
    press: () => app.setPointer(pointer),
    pressed: () => app.pointer === pointer,
  });
  const brushes = BRUSH_PARAMETERS.tool.choices.map((tool) => ({
    label: tool[0].toUpperCase() + tool.slice(1),
    help: TOOL_HELP[tool],
    press: () => app.setPointer('brush', tool),
    pressed: () => app.brushing && app.brush.tool === tool,
  }));
  controls.buttons(folder, [pointing('Look', 'look', 'No tool: dragging moves the camera.'), ...brushes.slice(0, 4)]);
  controls.buttons(folder, [...brushes.slice(4)]);
  controls.buttons(folder, [
    pointing('River', 'river', 'Click a bay to grow a river from it, or draw one. Drag its handles to move it.'),
    {
      label: 'Remove river',
      help: 'Removes the river whose handles are yellow, and fills its valley in.',
      press: () => app.rivers.removeSelected(),
    },
    pointing(
      'Catchment',
      'catchment',
      'Click on a stream or a lake to see the land that drains to it. Look clears it.',
    ),
  ]);
  for (const name of ['radiusCells', 'strength'] as const) {
    controls.parameter(
      folder,
      name,
      BRUSH_PARAMETERS[name],
      bindTo(app.brush, name, () => app.changed()),
    );
  }
  controls.parameter(folder, 'invert', SETTINGS.invert, bindTo(app.settings, 'invert'));
}

function addView(app: App, controls: Controls, folder: GUI): void {
  const { camera, settings } = app;
  const flat = app.backend.kind === 'cpu';
  const look = (topDown: boolean): void => {
    camera.topDown = topDown;
    app.frame();
  };
  const views = [
    { label: '3D', help: 'The ground in sunlight.', press: () => look(false), pressed: () => !camera.topDown },
    { label: 'Map', help: 'A shaded map, north up.', press: () => look(true), pressed: () => camera.topDown },
  ];
  controls.buttons(folder, [
    ...(flat ? [] : views),
    { label: 'Fit', help: 'Shows the whole map.', press: () => app.frame() },
  ]);
  const redraw = (): void => {
    app.follower.invalidate();
    app.repaint();
  };
  for (const name of ['overlay', 'natural', 'rivers'] as const) {
    controls.parameter(folder, name, SETTINGS[name], bindTo(settings, name, redraw));
  }
  if (flat) return;
  controls.parameter(folder, 'exaggeration', SETTINGS.exaggeration, {
    get: () => settings.exaggeration,
    set: (value) => app.setExaggeration(value as number),
  });
}

export function createPanel(app: App): GUI {
  const gui = new GUI({ container: byId('panel'), title: 'Controls' });
  const controls = new Controls();
  addRun(app, controls, gui);
  addTools(app, controls, gui.addFolder('Tools'));
  addView(app, controls, gui.addFolder('View'));
  addFile(app, controls, gui);
  addWorld(app, controls, gui.addFolder('World'));
  addRivers(app, controls, gui.addFolder('Rivers and coast'));
  addSites(app, controls, gui.addFolder('Sites'));
  for (const [model, { label, table, main }] of Object.entries(MODELS)) {
    const folder = gui.addFolder(label);
    addParameters(app, controls, folder, namesOf(table, main));
    controls.onRefresh(() => folder.show(app.model === model));
  }
  addParameters(app, controls, gui.addFolder('Ground and sea'), namesOf(MAP_PARAMETERS));
  // The view draws every lake that is deep enough to see, whatever its area.
  addParameters(app, controls, gui.addFolder('Drainage'), namesOf(DRAINAGE_PARAMETERS, ['lakeAreaM2']));
  const climate = gui.addFolder('Climate');
  addParameters(app, controls, climate, namesOf(CLIMATE_PARAMETERS));
  const saveBiomes = (): void =>
    download('biomes.json', new TextEncoder().encode(JSON.stringify(app.map?.terrain.biomes, undefined, 2)));
  controls.buttons(climate, [
    {
      label: 'Open biomes…',
      help: 'Replaces the table of biomes with a JSON file. You can also drop one on the page.',
      press: chooseFile,
    },
    { label: 'Save biomes', help: 'Saves the table of biomes as JSON, to edit.', press: saveBiomes },
  ]);
  app.listeners.add(() => controls.refresh());
  controls.refresh();
  return gui;
}
