/** The list of the maps that are kept on the device. */
import type { App } from './app.ts';
import { ask, button } from './dialog.ts';
import { make, report } from './page.ts';
import { openKept } from './saving.ts';
import type { Kept } from './shelf.ts';

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export async function browseKept(app: App): Promise<void> {
  const { autosave } = app;
  await autosave.save();
  const shelf = await autosave.shelf;
  const maps = await shelf.list();
  const inUse = [app.map, app.parked?.map].map((map) => autosave.idOf(map));
  const chosen = await ask<string>('Kept maps', (answer) => {
    const rowOf = ({ id, name, cells, savedAt, worked }: Kept): HTMLElement => {
      const about = `${cells.join(' × ')} · ${when.format(savedAt)}${worked ? '' : ' · only looked at'}`;
      // The first press only asks.
      const remove: HTMLButtonElement = button('Delete', () => {
        if (remove.textContent === 'Delete') remove.textContent = 'Delete for good?';
        else void shelf.delete(id).then(() => row.remove(), report);
      });
      const actions = inUse.includes(id)
        ? [make('p', {}, 'Open in this tab')]
        : [button('Open', () => answer(id)), remove];
      const row = make(
        'li',
        { className: 'row' },
        make('div', {}, make('strong', {}, name), make('p', {}, about)),
        ...actions,
      );
      return row;
    };
    const remark =
      'A map that you have worked on stays here until you delete it, or clear this site’s data. For a copy of your own, save a project.';
    return {
      body: [make('div', { className: 'kept' }, make('ul', {}, ...maps.map(rowOf)), make('p', {}, remark))],
      buttons: [],
    };
  });
  if (chosen) await openKept(app, chosen);
}
