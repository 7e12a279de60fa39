/** The list of the maps that are kept on the device. */
import { ALL_PROCESSES, stepsOf } from '../../api/maps.ts';
import { type Project, thumbnailOf } from '../../api/projects.ts';
import type { App } from '../app.ts';
import { ask, button, paintMap } from '../dialog.ts';
import { make, report } from '../page.ts';
import { compact } from '../units.ts';
import { DELETED_DAYS, isSafeToDelete, type MapStore, type StoredMap } from './map-store.ts';
import { openKept } from './saving.ts';

const THUMBNAIL_CELLS = 96;
const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
const UNITS_MS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

interface Entry {
  readonly id: string;
  readonly row: HTMLElement;
  readonly picture: HTMLCanvasElement;
  readonly about: HTMLElement;
}

function ago(time: number): string {
  const ms = Date.now() - time;
  const unit = UNITS_MS.find(([, unitMs]) => ms >= unitMs);
  return unit ? relative.format(-Math.floor(ms / unit[1]), unit[0]) : 'just now';
}

function runsOf({ clock, grid }: Project['manifest']): string {
  const runs = ALL_PROCESSES.map((process) => {
    const [steps, elapsed] = [stepsOf(process, clock), process.elapsed?.(clock, grid)];
    if (steps === 0) return '';
    if (elapsed?.unit === 'years') return ` · ${compact.format(elapsed.amount)} years of ${process.label}`;
    return ` · ${process.label} to ${process.stepName} ${steps.toLocaleString('en')}`;
  });
  return runs.join('');
}

function entryOf(kept: StoredMap, actions: readonly HTMLElement[]): Entry {
  const { id, name, cells, savedAt, beforeReset } = kept;
  const picture = make('canvas', { ariaHidden: 'true' });
  const about = make(
    'p',
    {},
    `${cells.join(' × ')}${beforeReset ? ' · before a reset' : isSafeToDelete(kept) ? ' · only looked at' : ''}`,
  );
  const time = make('p', {}, `Kept ${ago(savedAt)} · ${when.format(savedAt)}`);
  const text = make('div', {}, make('strong', {}, name), time, about);
  return { id, picture, about, row: make('li', { className: 'row' }, picture, text, ...actions) };
}

/** One at a time, since a large map takes seconds. */
async function illustrate(store: MapStore, entries: readonly Entry[], closed: AbortSignal): Promise<void> {
  for (const { id, picture, about } of entries) {
    try {
      const { project } = await store.load(id);
      const { parameters } = project.manifest;
      about.append(runsOf(project.manifest));
      const map = await thumbnailOf(project, THUMBNAIL_CELLS, closed);
      paintMap(picture, map, Boolean(parameters.sea), Number(parameters.seaLevelM));
    } catch {
      if (closed.aborted) return;
      // Opening it gives the reason.
      about.append(' · cannot be read');
    }
  }
}

export async function browseKept(app: App): Promise<void> {
  const { autosave } = app;
  await autosave.save();
  const store = await autosave.store;
  const maps = [...(await store.list()), ...(await store.list('deleted'))];
  const inUse = [app.map, app.suspended?.map].map((map) => autosave.idOf(map));
  const chosen = await ask<string>('Kept maps', (answer, closed) => {
    const deleted = new Set(maps.filter(({ deletedAt }) => deletedAt !== undefined).map(({ id }) => id));
    const removeAll = async (): Promise<void> => {
      if (!confirm(`Remove ${deleted.size === 1 ? 'the deleted map' : `the ${deleted.size} deleted maps`} for good?`))
        return;
      for (const { id, row } of entries.filter(({ id }) => deleted.has(id))) {
        await store.remove(id);
        deleted.delete(id);
        row.remove();
      }
      empty.hidden = true;
    };
    const empty = button('Remove deleted maps for good…', () => void removeAll().catch(report));
    const entries = maps.map((kept) => {
      const { id } = kept;
      if (inUse.includes(id)) return entryOf(kept, [make('p', {}, 'Open in this tab')]);
      const [open, toggle] = [button('Open', () => answer(id)), make('button', { type: 'button' })];
      const entry = entryOf(kept, [open, toggle]);
      const show = (): void => {
        entry.row.classList.toggle('deleted', deleted.has(id));
        open.hidden = deleted.has(id);
        toggle.textContent = deleted.has(id) ? 'Bring back' : 'Delete';
        empty.hidden = deleted.size === 0;
      };
      const turn = async (): Promise<void> => {
        await store.update(id, { deletedAt: deleted.has(id) ? undefined : Date.now() });
        if (!deleted.delete(id)) deleted.add(id);
        show();
      };
      // The second click of a double one is not meant for the button that has taken the first's place.
      toggle.onclick = ({ detail }) => void (detail > 1 || turn().catch(report));
      show();
      return entry;
    });
    empty.hidden = deleted.size === 0;
    void illustrate(store, entries, closed);
    const list = make('ul', {}, ...entries.map(({ row }) => row));
    const remark = `A map that you have worked on stays here until you delete it, or clear this site’s data. A deleted one can be brought back for ${DELETED_DAYS} days. For a copy of your own, save a project.`;
    return { body: [make('div', { className: 'kept' }, list, make('p', {}, remark))], buttons: [empty] };
  });
  if (chosen) await openKept(app, chosen);
}
