/** Takes what the host knows of the maps on a broken device, and makes them anew on another. */
import type { JobOptions } from '../../compute/scheduler.ts';
import type { App } from '../app.ts';
import type { OpenMap } from '../open-map.ts';
import { prepare } from '../opening.ts';
import { sleep } from '../page.ts';
import { applyAppState, appStateOf } from './app-state.ts';
import { ageOf, type Checkpoint } from './checkpoint.ts';
import { bringBack, show } from './saving.ts';

interface Lost {
  readonly map: OpenMap;
  /** How it was being looked at. */
  readonly state: Record<string, unknown>;
  readonly checkpoint?: Checkpoint;
}

export interface Wreck extends Pick<App, 'pointer'> {
  readonly open: Lost;
  /** The person's own map, during a lesson. */
  readonly parked?: Lost;
}

/** Leaves the app with no map, and nothing at work on the old device. */
export async function salvage(app: App): Promise<Wreck | undefined> {
  const { map, parked, pointer } = app;
  const state = appStateOf(app);
  Object.assign(app, { map: undefined, preview: undefined, hover: undefined });
  if (parked) app.parked = { ...parked, map: undefined };
  app.repaint();
  const take = async (own: OpenMap, seen: Lost['state']): Promise<Lost> => {
    // Edits that are still waiting fail first.
    await own.terrain.destroy();
    return { map: own, state: seen, checkpoint: await app.autosave.checkpointOf(own) };
  };
  const wreck = map && {
    pointer,
    open: await take(map, state),
    parked: parked?.map && (await take(parked.map, parked.state)),
  };
  while (!app.display.idle) await sleep(15);
  return wreck;
}

/** The parameters, the biomes and the view were on the host, so they come back as they were at the loss. */
async function remake(app: App, { map, state, checkpoint }: Lost, job: JobOptions): Promise<void> {
  const { parameters, biomes } = map.terrain;
  if (checkpoint) {
    const { project } = checkpoint;
    await show(app, { manifest: { ...project.manifest, app: state }, part: project.part }, job);
  } else {
    await bringBack(app, await prepare(app, map, parameters, job));
    applyAppState(app, state);
  }
  app.autosave.inherit(map, checkpoint);
  const terrain = app.map?.terrain;
  if (JSON.stringify(terrain?.parameters) !== JSON.stringify(parameters)) await terrain?.set(parameters);
  if (JSON.stringify(terrain?.biomes) !== JSON.stringify(biomes)) await terrain?.setBiomes(biomes);
}

/** Resolves with what the person should know of how the map came back. */
export async function revive(app: App, { open, parked, pointer }: Wreck, job: JobOptions): Promise<string> {
  if (parked) await remake(app, parked, job);
  await remake(app, open, job);
  app.setPointer(pointer);
  const { checkpoint } = open;
  const what = open.map.lesson ? 'The experiment' : 'The map';
  const own = parked
    ? ` Your own map is as it was ${parked.checkpoint ? `kept ${ageOf(parked.checkpoint)}` : 'opened'}.`
    : '';
  if (!checkpoint) return `${what} had no checkpoint yet, so it is back as it was opened, and paused.${own}`;
  const since = checkpoint.current
    ? 'Only its water and the history of Undo are lost'
    : 'Changes to it since then are lost, with its water and the history of Undo';
  return `${what} is back from its checkpoint of ${ageOf(checkpoint)}, and paused. ${since}.${own}`;
}
