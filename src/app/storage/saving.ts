/** What a person does with projects, recipes and the maps that are kept on the device. */

import type { JobOptions } from '../../api/index.ts';
import { changesOf, checkCartography, isStandard, STANDARD_CARTOGRAPHY } from '../../api/maps.ts';
import { defaults, TERRAIN_PARAMETERS, withChanges } from '../../api/parameters.ts';
import { openArchive, type Project, restoreProject, streamProject } from '../../api/projects.ts';
import { checkStepsFor } from '../../api/steps.ts';
import { completeRecipe, gridOf, readRecipe, writeRecipe } from '../../api/worlds.ts';
import { InputError } from '../../core/errors.ts';
import type { Size } from '../../core/grid.ts';
import { heightStatistics } from '../../core/heightmap.ts';
import type { App } from '../app.ts';
import { download, fileNameOf } from '../files/files.ts';
import { isAsked, type OpenMap } from '../open-map.ts';
import { enterLesson, generateWorld, replace, returnFromLesson, sliceMs } from '../opening.ts';
import { report, tell } from '../page.ts';
import { applyAppState, appStateOf } from './app-state.ts';
import { isSafeToDelete, type StoredMap } from './map-store.ts';
import { withMemoryFallback } from './memory.ts';

/** It comes back paused, as it was left. */
export function show(app: App, project: Project, job: JobOptions): Promise<void> {
  const retry = async (size: Size): Promise<void> =>
    (await import('../files/resampling.ts')).openGroundOf(app, project, size);
  return withMemoryFallback(app, project.manifest.grid, { verb: 'Open its ground at', retry }, async () => {
    const restored = await restoreProject(app.backend, project, { ...job, sliceMs: sliceMs(app) });
    await bringBack(app, { ...restored, heights: heightStatistics(restored.source.heights) });
    applyAppState(app, project.manifest.app);
    app.autosave.opened();
  });
}

export function bringBack(app: App, map: OpenMap): Promise<void> {
  return map.lesson ? enterLesson(app, map, map.lesson) : replace(app, map, map.recipe?.preset === 'planet');
}

function named(file: File, error: unknown): unknown {
  return error instanceof InputError ? new InputError(`${file.name}: ${error.message}`) : error;
}

export async function openProject(app: App, file: File): Promise<void> {
  await app.runner.pause();
  await app.job(`Opening ${file.name}`, async (job) => {
    try {
      await show(app, await openArchive(new Uint8Array(await file.arrayBuffer())), job);
    } catch (error) {
      throw named(file, error);
    }
  });
}

export function saveProject(app: App): Promise<void> {
  return app.job('Saving the project', async (job) => {
    const { map } = app;
    if (!map) return;
    // Each becomes a blob at once, so that the file is not held twice.
    const pieces: Blob[] = [];
    const keep = (piece: BlobPart): number => pieces.push(new Blob([piece]));
    await streamProject(map, keep, {
      ...job,
      app: appStateOf(app),
      packer: (words) => app.autosave.packer.pack(words),
    });
    download(fileNameOf(map.name, 'thalweg'), ...pieces);
  });
}

/** Resolves with whether it is open. */
export async function openKept(app: App, id: string): Promise<boolean> {
  const before = app.map;
  await app.runner.pause();
  await app.job('Bringing your map back', async (job) => {
    const [store, left] = [await app.autosave.store, app.autosave.idOf(app.map)];
    const { kept, project } = await store.load(id);
    await show(app, project, job);
    app.autosave.adopt(kept);
    const spare = (await store.list()).find((other) => other.id === left && isSafeToDelete(other));
    if (spare && !kept.lesson) await store.remove(spare.id);
    // A full disk must not stop a map from opening.
    await store.update(id, { openedAt: Date.now() }).catch(() => undefined);
  });
  return app.map !== before;
}

/** None where the browser allows no storage, which the first save then reports. */
function keptMaps({ autosave }: App): Promise<StoredMap[]> {
  return autosave.store.then((store) => store.list()).catch(() => []);
}

/** After a reload, this tab's own map. With no link in the address, a new tab gets the newest, and with one, any work on its world. */
export async function resume(app: App, link: string): Promise<boolean> {
  const all = await keptMaps(app);
  const own = all.find(({ id }) => id === app.autosave.ofThisTab);
  app.autosave.parent = own?.lesson ? own.parent : own?.id;
  const worked = all.find((other) => other.worked && other.link === link && !other.lesson && !other.beforeReset);
  const kept = link ? (own?.link === link ? own : worked) : (own ?? all[0]);
  if (!kept || !(await openKept(app, kept.id))) return false;
  if (link && kept !== own) tell('This is the link’s world as you left it. Generate, under World, makes it anew.');
  return true;
}

/** Opens the map that the open one is a region of. */
export async function openParent(app: App): Promise<void> {
  const parent = app.map?.terrain.grid.surroundings?.trail.at(-1);
  if (!parent) return;
  const kept = (await keptMaps(app)).find(({ id }) => id === parent.id);
  if (kept) await openKept(app, kept.id);
  else tell(`${parent.name} is not kept on this device. If you have its project, open that.`);
}

export function saveRecipe({ map }: App): void {
  if (!map?.recipe) {
    tell('Only a generated map has a recipe. “Save project” keeps any map.');
    return;
  }
  download(
    fileNameOf(`${map.name} recipe`, 'json'),
    new TextEncoder().encode(
      writeRecipe(
        map.recipe,
        map.terrain.parameters,
        map.terrain.steps.filter(isAsked),
        changesOf(map.terrain.state.cartography, STANDARD_CARTOGRAPHY),
      ),
    ),
  );
  const biomes = isStandard(map.terrain.biomes)
    ? ''
    : ' It does not hold your table of biomes, which “Save biomes” writes.';
  const earlier =
    map.terrain.state.start.heights === map.source.heights
      ? ''
      : ' It lacks the work that was done before the first step.';
  tell(
    `The recipe makes this world again, with its steps: drop it here, or give it to “thalweg build”.${earlier}${biomes}`,
  );
}

export async function openRecipe(app: App, file: File): Promise<void> {
  try {
    const { recipe: written, settings, steps, cartography } = readRecipe(await file.text());
    withChanges(TERRAIN_PARAMETERS, defaults(TERRAIN_PARAMETERS), settings);
    const recipe = completeRecipe(written);
    await generateWorld(app, {
      recipe,
      settings,
      cartography: checkCartography(cartography),
      steps: checkStepsFor(gridOf(recipe), steps),
    });
  } catch (error) {
    report(named(file, error));
  }
}

/** After a reload, or a visit that began with the lesson's link, the person's own map is on the device alone. */
export async function leaveLesson(app: App): Promise<void> {
  if (app.suspended?.map) return returnFromLesson(app);
  const own = (await keptMaps(app)).filter(({ lesson }) => !lesson);
  const kept = own.find(({ id }) => id === app.autosave.parent) ?? own[0];
  if (!kept || !(await openKept(app, kept.id))) await generateWorld(app);
}
