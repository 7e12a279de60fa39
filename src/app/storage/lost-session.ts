/** Takes what the host knows of the maps on a broken device, and makes them anew on another. */
import type { JobOptions } from '../../api/index.ts';
import { sameSteps } from '../../api/steps.ts';
import type { App } from '../app.ts';
import type { OpenMap } from '../open-map.ts';
import { prepare } from '../opening.ts';
import { sleep } from '../page.ts';
import { applyAppState, appStateOf } from './app-state.ts';
import { ageOf, type Checkpoint } from './checkpoint.ts';
import { bringBack, show } from './saving.ts';

interface LostMap {
  readonly map: OpenMap;
  /** How it was being looked at. */
  readonly state: Record<string, unknown>;
  readonly checkpoint?: Checkpoint;
}

export interface LostSession extends Pick<App, 'tool'> {
  readonly open: LostMap;
  /** The person's own map, during a lesson. */
  readonly suspended?: LostMap;
}

/** Leaves the app with no map, and nothing at work on the old device. */
export async function takeLostSession(app: App): Promise<LostSession | undefined> {
  const { map, suspended, tool } = app;
  const state = appStateOf(app);
  Object.assign(app, { map: undefined, preview: undefined, hover: undefined });
  if (suspended) app.suspended = { ...suspended, map: undefined };
  const take = async (own: OpenMap, seen: LostMap['state']): Promise<LostMap> => {
    // Edits that are still waiting fail first.
    await own.terrain.destroy();
    return { map: own, state: seen, checkpoint: await app.autosave.checkpointOf(own) };
  };
  const lostSession = map && {
    tool,
    open: await take(map, state),
    suspended: suspended?.map && (await take(suspended.map, suspended.state)),
  };
  while (!app.display.idle) await sleep(15);
  return lostSession;
}

/** The parameters, the biomes, the materials, the names and the view were on the host, so they come back as they were at the loss. */
async function remake(app: App, { map, state, checkpoint }: LostMap, job: JobOptions): Promise<void> {
  const { parameters, biomes, cartography } = map.terrain.state;
  if (checkpoint) {
    const { project } = checkpoint;
    await show(app, { manifest: { ...project.manifest, app: state }, part: project.part }, job);
  } else {
    await bringBack(app, await prepare(app, map, parameters, job));
    applyAppState(app, state);
  }
  app.autosave.inherit(map, checkpoint);
  const terrain = app.map?.terrain;
  if (!terrain) return;
  const { undoHistory } = terrain;
  const { entries } = undoHistory;
  await terrain.set(parameters);
  await terrain.setBiomes(biomes);
  await terrain.setCartography({ label: 'Materials and names' }, cartography);
  // What was cut short is not tried again unasked.
  const { steps } = map.terrain;
  const revision = { start: terrain.state.start, steps, parameters, biomes, cartography };
  const behind = !sameSteps(steps, terrain.steps) && map.terrain.state.start.heights === map.source.heights;
  undoHistory.entries = { ...entries, ...(behind && { redo: [{ action: { label: 'the latest steps' }, revision }] }) };
}

/** Resolves with what the person should know of how the map came back. */
export async function restoreLostSession(
  app: App,
  { open, suspended, tool }: LostSession,
  job: JobOptions,
): Promise<string> {
  if (suspended) await remake(app, suspended, job);
  await remake(app, open, job);
  app.chooseTool(tool);
  const { checkpoint } = open;
  const what = open.map.lesson ? 'The experiment' : 'The map';
  const own = suspended
    ? ` Your own map is as it was ${suspended.checkpoint ? `kept ${ageOf(suspended.checkpoint)}` : 'opened'}.`
    : '';
  if (!checkpoint)
    return `${what} had no checkpoint yet, so it is back as it was opened, and paused. Redo does any steps again.${own}`;
  const since = checkpoint.current
    ? 'Only its water is lost'
    : 'Its water is lost, and Redo does the steps since then again';
  return `${what} is back from its checkpoint of ${ageOf(checkpoint)}, and paused. ${since}.${own}`;
}
