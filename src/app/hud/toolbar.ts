/** The buttons over the map: undo, regions, the kinds of view, and help. */

import type { Projection } from '../../api/view.ts';
import type { App } from '../app.ts';
import { watch } from '../observable.ts';
import { byId, make, report } from '../page.ts';
import { openParent } from '../storage/saving.ts';
import { showShortcuts } from '../tools/shortcuts.ts';

const VIEWS: Readonly<Record<Projection, [label: string, help: string]>> = {
  '3D': ['3D', 'The ground in sunlight'],
  map: ['Map', 'A shaded map, north up'],
  globe: ['Globe', 'The planet from space'],
};

export function createToolbar(app: App): void {
  const { undo, camera } = app;
  const add = (
    label: string,
    title: string,
    press: () => unknown,
    refresh?: (button: HTMLButtonElement) => void,
  ): HTMLElement => {
    const button = make('button', { type: 'button', title, onclick: () => void press() }, label);
    const holder = make('span', {}, button);
    holder.dataset.name = label;
    if (refresh) watch(() => refresh(button));
    return holder;
  };
  const turns = (['Undo', 'Redo'] as const).map((label) => {
    const way = label === 'Undo' ? 'undo' : 'redo';
    return add(
      label,
      '',
      () => undo.undoOrRedo(way),
      (button) => {
        const next = undo.next(way);
        const memory = `${Math.ceil(undo.usedMegabytes)} of ${app.settings.undoMegabytes} MB used`;
        button.ariaDisabled = String(!next);
        button.title = next ? `${label} ${next} (${memory})` : `Nothing to ${way}`;
      },
    );
  });
  const views = (Object.keys(VIEWS) as Projection[]).map((projection) =>
    add(
      ...VIEWS[projection],
      () => app.setProjection(projection),
      (button) => {
        button.hidden = !app.projections.includes(projection) && camera.projection !== projection;
        button.ariaPressed = String(camera.projection === projection);
      },
    ),
  );
  const help = add(
    '?',
    'Keys and gestures',
    () => showShortcuts(app.tools),
    (button) => Object.assign(button, { ariaLabel: 'Keys and gestures' }),
  );
  const { region } = app.tools;
  region.onBox = (cells) =>
    import('../files/regions.ts').then(({ chooseRegion }) => chooseRegion(app, cells)).catch(report);
  const zooms = [
    add(
      'Parent',
      '',
      () => openParent(app).catch(report),
      (button) => {
        const names = app.map?.terrain.grid.surroundings?.trail.map(({ name }) => name) ?? [];
        Object.assign(button, { hidden: names.length === 0, title: `Back to ${names.toReversed().join(', within ')}` });
      },
    ),
    add(
      region.label,
      region.help,
      () => app.chooseTool(app.tool === region ? app.tools.look : region),
      (button) => Object.assign(button, { ariaPressed: String(app.tool === region) }),
    ),
  ];
  const { walk } = app.tools;
  const walking = add(
    walk.label,
    walk.help,
    () => (walk.standing ? walk.leave() : app.chooseTool(app.tool === walk ? app.tools.look : walk)),
    (button) =>
      Object.assign(button, {
        hidden: !app.projections.includes('3D'),
        ariaPressed: String(app.tool === walk || walk.standing),
      }),
  );
  const groups = [turns, zooms, [...views, walking, add('Fit', 'Shows the whole map', () => app.frame())], [help]];
  byId('toolbar').append(...groups.map((group) => make('div', {}, ...group)));
}
