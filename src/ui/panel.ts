import GUI from 'lil-gui';
import { BRUSH_PARAMETERS, type Brush } from '../brushes/stroke.ts';
import { MAX_CELL_SIZE_M, MIN_CELL_SIZE_M, meanCellSizeM } from '../core/grid.ts';
import { defaults, type NumberParameter } from '../core/parameters.ts';
import { TERRAIN_PARAMETERS, type TerrainParameters } from '../map/parameters.ts';
import type { App } from './app.ts';
import { type Binding, bindTo, Controls } from './controls.ts';
import { chooseFile } from './files.ts';
import { byId } from './page.ts';
import { SETTINGS } from './settings.ts';

const TOOL_HELP: Readonly<Record<Brush['tool'], string>> = {
  raise: 'Drag on the map to build ground up.',
  lower: 'Drag on the map to dig ground away.',
  smooth: 'Drag on the map to even the ground out.',
  rain: 'Drag on the map to pour water.',
  uplift: 'Drag on the map to make the land there rise faster in Ages.',
  hardness: 'Drag on the map to make the rock there harder.',
  rainfall: 'Drag on the map to make more rain fall there.',
};

function capitalised(word: string): string {
  return word[0].toUpperCase() + word.slice(1);
}

function addStorm(app: App, controls: Controls, folder: GUI, names: readonly (keyof TerrainParameters)[]): void {
  const fallback = defaults(TERRAIN_PARAMETERS);
  for (const name of names) {
    controls.parameter(folder, name, TERRAIN_PARAMETERS[name], {
      get: () => (app.map?.terrain.parameters ?? fallback)[name],
      set: (value) => void app.set({ [name]: value }),
    });
  }
}

function addRun(app: App, controls: Controls, gui: GUI): void {
  const { runner } = app;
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
  addStorm(app, controls, gui, ['raining', 'rainMmPerHour']);
  controls.parameter(gui, 'stepsPerSecond', SETTINGS.stepsPerSecond, bindTo(app.settings, 'stepsPerSecond'));
}

function addBrush(app: App, controls: Controls, folder: GUI): void {
  const choose = (tool?: Brush['tool']): void => {
    app.brushing = tool !== undefined;
    app.brush.tool = tool ?? app.brush.tool;
    app.hover = undefined;
    app.changed();
  };
  controls.buttons(folder, [
    {
      label: 'Look',
      help: 'No brush: dragging moves the camera.',
      press: () => choose(),
      pressed: () => !app.brushing,
    },
    ...BRUSH_PARAMETERS.tool.choices.map((tool) => ({
      label: capitalised(tool),
      help: TOOL_HELP[tool],
      press: () => choose(tool),
      pressed: () => app.brushing && app.brush.tool === tool,
    })),
  ]);
  for (const name of ['radiusCells', 'strength'] as const) {
    controls.parameter(
      folder,
      name,
      BRUSH_PARAMETERS[name],
      bindTo(app.brush, name, () => app.changed()),
    );
  }
}

function addLandscape(app: App, controls: Controls, folder: GUI): void {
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

/** For a file that does not give its own scale. */
function addFileScale(app: App, controls: Controls, folder: GUI): void {
  const scale = { cellSizeM: 30, lowM: 0, highM: 1000 };
  const height = { unit: 'm', min: -100_000, max: 100_000, wide: true, default: 0 };
  const rows: Record<keyof typeof scale, NumberParameter> = {
    cellSizeM: {
      ...height,
      label: 'Cell size',
      min: MIN_CELL_SIZE_M,
      max: MAX_CELL_SIZE_M,
      help: 'The side of a pixel on the ground.',
    },
    lowM: { ...height, label: 'Black', help: 'The height of the lowest code that the file could hold.' },
    highM: { ...height, label: 'White', help: 'The height of the highest code that the file could hold.' },
  };
  const [, ...range] = (['cellSizeM', 'lowM', 'highM'] as const).map((name) =>
    controls.parameter(
      folder,
      name,
      rows[name],
      bindTo(scale, name, () => app.changed()),
    ),
  );
  const apply = (): unknown => {
    const unscaled = app.map?.unscaled;
    const rangeM = unscaled?.rangeM && ([scale.lowM, scale.highM] as const);
    return unscaled && app.open(unscaled.file, { cellSizeM: scale.cellSizeM, rangeM });
  };
  controls.buttons(folder, [
    { label: 'Open again at this scale', help: 'Reads the file again, and starts over.', press: apply },
  ]);
  let shown = app.map;
  app.listeners.add(() => {
    const { map } = app;
    folder.show(map?.unscaled !== undefined);
    if (!map || map === shown) return;
    shown = map;
    const rangeM = map.unscaled?.rangeM;
    Object.assign(
      scale,
      { cellSizeM: meanCellSizeM(map.terrain.grid) },
      rangeM && { lowM: rangeM[0], highM: rangeM[1] },
    );
    for (const controller of range) controller.show(rangeM !== undefined);
  });
}

function addView(app: App, controls: Controls, folder: GUI): void {
  const { camera, settings } = app;
  const look = (topDown: boolean): void => {
    camera.topDown = topDown;
    app.frame();
  };
  const fit = { label: 'Fit', help: 'Shows the whole map.', press: () => app.frame() };
  if (app.backend.kind === 'cpu') {
    controls.buttons(folder, [fit]);
    return;
  }
  controls.buttons(folder, [
    { label: '3D', help: 'The ground in sunlight.', press: () => look(false), pressed: () => !camera.topDown },
    { label: 'Map', help: 'A shaded map, north up.', press: () => look(true), pressed: () => camera.topDown },
    fit,
  ]);
  controls.parameter(folder, 'exaggeration', SETTINGS.exaggeration, {
    get: () => settings.exaggeration,
    set: (value) => app.setExaggeration(value as number),
  });
}

export function createPanel(app: App): GUI {
  const gui = new GUI({ container: byId('panel'), title: 'Controls' });
  const controls = new Controls();
  addRun(app, controls, gui);
  addBrush(app, controls, gui.addFolder('Brush'));
  addView(app, controls, gui.addFolder('View'));
  controls.buttons(gui.addFolder('File'), [
    {
      label: 'Open…',
      help: 'Opens a GeoTIFF, grey PNG, ESRI ASCII or .hgt heightmap. You can also drop one on the page.',
      press: chooseFile,
    },
    {
      label: 'Save GeoTIFF',
      help: 'Saves the heights as 32-bit floats, in their place on the globe.',
      press: () => app.save('geoTiff'),
    },
    { label: 'Save PNG', help: 'Saves the heights as 16-bit grey.', press: () => app.save('png') },
  ]);
  addFileScale(app, controls, gui.addFolder('File scale').hide());
  addLandscape(app, controls, gui.addFolder('Landscape'));
  const storm = Object.keys(TERRAIN_PARAMETERS) as (keyof TerrainParameters)[];
  addStorm(
    app,
    controls,
    gui.addFolder('Storm'),
    storm.filter((name) => name !== 'raining' && name !== 'rainMmPerHour'),
  );
  app.listeners.add(() => controls.refresh());
  controls.refresh();
  return gui;
}
