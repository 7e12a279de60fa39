import type GUI from 'lil-gui';
import {
  LAND_PARAMETERS,
  type NumberParameter,
  type ParameterTable,
  SHAPING_PARAMETERS,
  type WorldParameters,
} from '../../api/parameters.ts';
import { type FullRecipe, isPlanet, PRESET_PARAMETER, PRESETS, type PresetName } from '../../api/worlds.ts';
import { MAX_SIDE, MIN_SIDE } from '../../core/grid.ts';
import { fullLinkOf } from '../address.ts';
import type { App } from '../app.ts';
import { generateWorld } from '../opening.ts';
import { report, tell } from '../page.ts';
import { SETTINGS } from '../settings.ts';
import { addButtons, addParameter, addText, bindTo } from './controls.ts';
import { browseSeeds, randomSeed } from './seeds.ts';
import { editSketch } from './sketchpad.ts';

const SIDE = { unit: 'cells', min: MIN_SIDE, max: MAX_SIDE, wide: true, integer: true, default: 1024 } as const;
const WIDTH: NumberParameter = {
  ...SIDE,
  label: 'Width',
  help: 'The size of the next world. A seed is the same place at any size.',
};
const HEIGHT: NumberParameter = {
  ...SIDE,
  label: 'Height',
  help: 'It follows the width until you set it apart. A planet’s is half of its width.',
};

function planetOf(height: number): Pick<FullRecipe, 'width' | 'height'> {
  const half = Math.min(Math.max(Math.round(height), MIN_SIDE), MAX_SIDE / 2);
  return { width: 2 * half, height: half };
}

export function addWorld(app: App, folder: GUI): void {
  const change = (changes: Partial<FullRecipe>): void => {
    app.draft = { ...app.draft, ...changes };
  };
  const choose = (preset: PresetName): void => {
    const { height, preset: before } = app.draft;
    const size = isPlanet(preset) ? planetOf(height) : isPlanet(before) ? { width: height } : {};
    change({ preset, parameters: PRESETS[preset].parameters, ...size });
    void generateWorld(app);
  };
  addParameter(folder, 'preset', PRESET_PARAMETER, {
    get: () => app.draft.preset,
    set: (value) => choose(value as PresetName),
  });
  const seed = addText(folder, 'seed', 'Seed', 'Any text. Press Enter or Generate to see its world.', {
    get: () => app.draft.seed,
    set: (text) => {
      app.draft = { ...app.draft, seed: text };
    },
  });
  seed.domElement.addEventListener('keydown', (event) => event.key === 'Enter' && void generateWorld(app));
  addParameter(folder, 'keepSteps', SETTINGS.keepSteps, bindTo(app.settings, 'keepSteps'));
  const resize = (side: 'width' | 'height', cells: number): void => {
    const { width, height, preset } = app.draft;
    if (isPlanet(preset)) change(planetOf(side === 'width' ? cells / 2 : cells));
    else change(side === 'width' && width === height ? { width: cells, height: cells } : { [side]: cells });
  };
  for (const [side, parameter] of [
    ['width', WIDTH],
    ['height', HEIGHT],
  ] as const) {
    addParameter(folder, side, parameter, {
      get: () => app.draft[side],
      set: (value) => resize(side, value as number),
    });
  }
  const addSliders = (parent: GUI, table: ParameterTable): void => {
    for (const name of Object.keys(table) as (keyof WorldParameters)[]) {
      addParameter(parent, `world ${name}`, table[name], {
        get: () => app.draft.parameters[name],
        set: (value) => change({ parameters: { ...app.draft.parameters, [name]: value } }),
      });
    }
  };
  addSliders(folder, LAND_PARAMETERS);
  addSliders(folder.addFolder('Its rivers and coast'), SHAPING_PARAMETERS);

  const make = (changes: Partial<FullRecipe> | undefined): unknown => {
    if (!changes) return undefined;
    change(changes);
    return generateWorld(app);
  };
  const copyLink = async (): Promise<void> => {
    if (!app.map?.recipe) return tell('Only a generated map has a link.');
    await navigator.clipboard.writeText(fullLinkOf(app.map, app.map.recipe));
    tell('The link is copied. It holds the recipe, the settings and the biomes, and no steps, materials or names.');
  };
  addButtons(folder, [
    { label: 'Generate', help: 'Replaces the map with this world.', press: () => generateWorld(app) },
    { label: 'Random seed', help: 'Replaces the map with another world.', press: () => make({ seed: randomSeed() }) },
  ]);
  addButtons(folder, [
    {
      label: 'Browse seeds…',
      help: 'Shows small previews to choose from.',
      press: () => browseSeeds(app).then(make, report),
    },
    {
      label: 'Sketch…',
      help: 'Paint land, sea and mountains for the next world to follow.',
      press: () => editSketch(app).then((now) => now && make({}), report),
      pressed: () => app.draft.sketch !== undefined,
    },
    { label: 'Copy link', help: 'Copies a link that makes this world again.', press: () => copyLink().catch(report) },
  ]);
}
