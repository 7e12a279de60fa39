/** The ways that a map comes onto the screen: generated, read from a file, or as a lesson. */

import { type BiomeTable, type JobOptions, type Step, Terrain, type TerrainParameters } from '../api/index.ts';
import { type Cartography, readBiomeTable, readMaterialTable, SIMPLE, warningsOf } from '../api/maps.ts';
import { carryOver, partOf, withFirstSteps } from '../api/steps.ts';
import { checkMemoryForView, exaggerationOf } from '../api/view.ts';
import {
  EXPERIMENTS,
  type Experiment,
  type ExperimentName,
  type FullRecipe,
  isPlanet,
  LESSON_GRID,
} from '../api/worlds.ts';
import type { Size } from '../core/grid.ts';
import { slicedStatistics } from '../core/heightmap.ts';
import type { App } from './app.ts';
import { changedSettingsOf, isAsked, type OpenMap } from './open-map.ts';
import { byId, clearErrors, report, tell } from './page.ts';
import { applyAppState, appStateOf } from './storage/app-state.ts';
import { withMemoryFallback } from './storage/memory.ts';
import type { PlainWorld } from './worlds.worker.ts';

const WIDE_PIXELS = 1100;

export function sliceMs({ backend }: App): number {
  return backend.software ? 40 : 8;
}

export async function prepare(
  app: App,
  next: Omit<OpenMap, 'terrain' | 'heights'>,
  parameters: Partial<TerrainParameters>,
  job: JobOptions,
  { biomes, cartography }: Pick<WorldOrder, 'biomes' | 'cartography'> = {},
): Promise<OpenMap> {
  const old = (app.suspended ?? app).map?.terrain;
  const { waterDepths, springs, mask } = next.source;
  // Defaults follow the map, so only the rain's switch, the biomes and the materials carry over.
  const options = {
    parameters: { raining: old?.parameters.raining, ...parameters },
    biomes: biomes ?? old?.biomes,
    cartography: { materials: old?.materials, ...cartography },
    sliceMs: sliceMs(app),
    ...job,
  };
  const terrain = await Terrain.create(app.backend, next.source, { ...options, waterDepths, springs, mask });
  return { ...next, terrain, heights: await slicedStatistics(next.source.heights) };
}

function setViewFor(app: App, { terrain }: OpenMap, planet: boolean): void {
  const { camera, settings, backend } = app;
  Object.assign(settings, {
    natural: terrain.parameters.climate,
    bands: !terrain.parameters.climate,
    contours: !planet,
    exaggeration: exaggerationOf(terrain),
  });
  if (backend.kind === 'cpu') camera.projection = 'map';
  else if (planet) camera.projection = 'globe';
  else if (camera.projection === 'globe') camera.projection = '3D';
}

/** Takes the settings back from before a lesson, and gives the map that was suspended for it. */
function resumeSuspended(app: App): OpenMap | undefined {
  const { suspended } = app;
  if (!suspended) return undefined;
  app.suspended = undefined;
  app.process = suspended.process;
  app.tool = app.tools.look;
  app.camera.projection = suspended.projection;
  Object.assign(app.settings, suspended.settings);
  return suspended.map;
}

async function makeWayFor(app: App, map: OpenMap): Promise<void> {
  try {
    await checkMemoryForView(app.backend, map.terrain.grid, app.viewState?.terrain.grid);
    await app.autosave.secure(map);
  } catch (error) {
    await map.terrain.destroy();
    throw error;
  }
}

/** The old map goes only once the new one stands, and any work on it is on the device. */
export async function replace(app: App, map: OpenMap, planet: boolean): Promise<void> {
  await makeWayFor(app, map);
  const old = [app.preview, app.map, resumeSuspended(app)];
  setViewFor(app, map, planet);
  // A locked range suits one map's heights. A project brings its own.
  app.settings.rangeLocked = false;
  app.settings.rivers = map.recipe !== undefined || !app.process.water;
  app.show(map);
  for (const gone of old) if (gone !== map) await gone?.terrain.destroy();
}

/** A world from a link or a file. The draft takes its recipe only once it stands. */
export interface WorldOrder {
  readonly recipe: FullRecipe;
  readonly settings?: Partial<TerrainParameters>;
  /** By default, the open map's. */
  readonly biomes?: BiomeTable;
  readonly cartography?: Partial<Cartography>;
  readonly steps?: readonly Step[];
  /** Whether it takes over the open map's steps, if that is the same kind of world. */
  readonly carriesOn?: boolean;
}

/** By default, the draft's. */
export function generateWorld(
  app: App,
  order: WorldOrder = { recipe: app.draft, carriesOn: app.settings.keepSteps },
): Promise<void> {
  const { recipe } = order;
  const retry = (size: Size): Promise<void> => generateWorld(app, { ...order, recipe: { ...recipe, ...size } });
  const { draft } = app;
  return app.job('Making a world', (job) =>
    withMemoryFallback(app, recipe, { verb: 'Generate at', retry, generated: true }, async () => {
      await makeWorld(app, order, job);
      // The person may have gone on to set up the next.
      if (app.draft === draft) app.draft = recipe;
      app.autosave.opened(recipe.sketch !== undefined || Boolean(app.map?.terrain.steps.length));
    }),
  );
}

/** The open map, if it has steps whose places mean the same on this world. */
function donorFor(
  { map }: App,
  { recipe, carriesOn }: WorldOrder,
): Required<Pick<OpenMap, 'terrain' | 'recipe'>> | undefined {
  if (!carriesOn || !map?.recipe || !map.terrain.steps.some(isAsked)) return undefined;
  const { preset, parameters, width, height } = map.recipe;
  const alike = parameters.extentKm === recipe.parameters.extentKm && width * recipe.height === height * recipe.width;
  if (preset === recipe.preset && alike) return { terrain: map.terrain, recipe: map.recipe };
  tell(
    'The new world is of another kind, extent or shape, so it has no steps. The old map stays under File, “Kept maps…”.',
  );
  return undefined;
}

/** Previews stand in for the old map meanwhile, and if it is cancelled that comes back. */
async function makeWorld(app: App, order: WorldOrder, job: Required<JobOptions>): Promise<void> {
  const donor = donorFor(app, order);
  const { recipe, settings = donor && changedSettingsOf(donor.terrain, donor.recipe), steps = [] } = order;
  const stepped = donor !== undefined || steps.length > 0;
  const withSteps = async (map: OpenMap, own: JobOptions): Promise<OpenMap> => {
    if (donor) await carryOver(donor.terrain, map.terrain, own, isAsked);
    else if (stepped) await withFirstSteps(map.terrain, steps, own);
    return map;
  };
  const { projection } = app.camera;
  const { natural, exaggeration, bands, contours } = app.settings;
  const name = `${recipe.preset}, seed ${recipe.seed}`;
  const preview = async (next: OpenMap | undefined): Promise<void> => {
    const old = app.preview;
    app.preview = next;
    app.frame();
    await old?.terrain.destroy();
  };
  const onPreview = async (source: PlainWorld): Promise<void> => {
    // The steps are worth doing twice only at the coarsest.
    if (stepped && app.preview) return;
    const map = await prepare(app, { name, source }, source.parameters, { signal: job.signal });
    if (donor) await withSteps(map, { signal: job.signal });
    else if (stepped) await withFirstSteps(map.terrain, steps, { signal: job.signal }, true);
    await checkMemoryForView(app.backend, map.terrain.grid, app.viewState?.terrain.grid).catch(async (error) => {
      await map.terrain.destroy();
      throw error;
    });
    setViewFor(app, map, isPlanet(recipe.preset));
    await preview(map);
  };
  try {
    const { world: source, plates } = await app.worldMaker.generate(app.backend, recipe, {
      ...partOf(job, 0, stepped ? 0.5 : 1),
      sliceMs: sliceMs(app),
      onPreview,
    });
    const { bayRiverLengthPercent } = source.recipe.parameters;
    const next = { name, source, plates, recipe: source.recipe };
    const parameters = { ...source.parameters, bayRiverLengthPercent, ...settings };
    const map = await prepare(app, next, parameters, { signal: job.signal }, order);
    map.terrain.undoBytes = app.undo.budgetBytes;
    await replace(app, await withSteps(map, partOf(job, 0.5, 1)), isPlanet(recipe.preset));
  } catch (error) {
    // With no map to go back to, the preview stays.
    if (app.preview && !app.map) app.show(app.preview);
    else if (app.preview) {
      app.camera.projection = projection;
      Object.assign(app.settings, { natural, exaggeration, bands, contours });
      await preview(undefined);
    }
    throw error;
  }
}

export async function openBiomes(app: App, file: File): Promise<void> {
  clearErrors();
  try {
    await app.map?.terrain.setBiomes(readBiomeTable(await file.text()));
    Object.assign(app.settings, { natural: true, bands: false });
    tell(`${file.name} now decides the map’s biomes.`);
  } catch (error) {
    report(error);
  }
}

export async function enterLesson(app: App, map: OpenMap, lesson: ExperimentName): Promise<void> {
  const experiment: Experiment = EXPERIMENTS[lesson];
  await makeWayFor(app, map);
  const old = app.suspended && app.map;
  if (!app.suspended && app.map) app.autosave.parent = app.autosave.idOf(app.map);
  const { process, settings, camera } = app;
  app.suspended ??= {
    map: app.map,
    process,
    settings: { ...settings },
    projection: camera.projection,
    state: appStateOf(app),
  };
  setViewFor(app, map, false);
  Object.assign(app.settings, {
    overlay: 'none',
    natural: false,
    rivers: false,
    sites: false,
    wipe: false,
    invert: false,
    bands: true,
    section: true,
    // A small window has room for one plot.
    totals: innerWidth > WIDE_PIXELS,
    relativeDepth: true,
    rangeLocked: false,
  });
  app.process = SIMPLE;
  app.camera.projection = 'map';
  app.show(map);
  app.inspector.chooseRow(experiment.row);
  Object.assign(app.brush, experiment.brush);
  app.chooseTool(app.tools[experiment.brush ? app.brush.tool : 'look']);
  await old?.terrain.destroy();
}

export async function startLesson(app: App, lesson: ExperimentName): Promise<void> {
  const experiment: Experiment = EXPERIMENTS[lesson];
  await app.runner.pause();
  await app.job('Setting up the experiment', async (job) => {
    const source = { grid: LESSON_GRID, ...experiment.landscape() };
    const map = await prepare(
      app,
      { name: experiment.title, source, lesson },
      { raining: true, ...experiment.parameters },
      job,
    );
    await enterLesson(app, map, lesson);
  });
}

/** Back to the person's own map, as they left it. */
export async function returnFromLesson(app: App): Promise<void> {
  await app.runner.pause();
  await app.job('Leaving the lesson', async () => {
    const [lesson, state, own] = [app.map, app.suspended?.state, resumeSuspended(app)];
    if (!own) return;
    app.show(own);
    applyAppState(app, state);
    byId('map').focus();
    await lesson?.terrain.destroy();
  });
}

export async function openMaterials(app: App, file: File): Promise<void> {
  clearErrors();
  try {
    await app.map?.terrain.setMaterials(readMaterialTable(await file.text()));
    tell(`${file.name} now decides the map’s materials.`);
    const terrain = app.map?.terrain;
    for (const warning of terrain ? warningsOf(terrain.cartography, terrain.biomes) : []) tell(warning, 'lasting');
  } catch (error) {
    report(error);
  }
}
