/** Asks for another number of cells for the open map. */

import { DETAIL_PERCENT, resampledGrid, sizeWithin } from '../../api/maps.ts';
import { InputError } from '../../core/errors.ts';
import { type Grid, MAX_SIDE, MIN_SIDE, type Size } from '../../core/grid.ts';
import type { App } from '../app.ts';
import { ask } from '../dialog.ts';
import { make } from '../page.ts';
import { formWith, group, labelled, numberField, reveal } from './import-fields.ts';
import { describeCells } from './import-text.ts';
import { resampleTo } from './resampling.ts';

interface Choice {
  readonly size: Size;
  readonly detailPercent: number;
}

/** A world that is generated anew has its own detail. */
function askForSize(grid: Grid, generated: boolean): Promise<Choice | undefined> {
  return ask<Choice>('Resample', (answer) => {
    const [width, height] = ['width', 'height'].map((name) =>
      numberField(name, { min: MIN_SIDE, max: MAX_SIDE, whole: true }),
    );
    const linked = make('input', { type: 'checkbox', name: 'keepShape', checked: true });
    const detail = numberField('detailPercent', DETAIL_PERCENT);
    const doubled = sizeWithin(grid, Math.min(2 * Math.max(grid.width, grid.height), MAX_SIDE));
    width.valueAsNumber = doubled.width;
    height.valueAsNumber = doubled.height;
    detail.valueAsNumber = DETAIL_PERCENT.default;
    const sizing = group(
      '',
      labelled('Width', width, 'cells'),
      labelled('Height', height, 'cells'),
      labelled('Keep the shape', linked),
    );
    const detailing = group('', labelled(DETAIL_PERCENT.label, detail, '%'), make('p', {}, DETAIL_PERCENT.help));
    const outcome = make('p', { role: 'status' });
    const size = (): Size => ({ width: width.valueAsNumber, height: height.valueAsNumber });
    const submit = (): void => answer({ size: size(), detailPercent: detailing.hidden ? 0 : detail.valueAsNumber });
    const [form, press] = formWith('Resample', submit, sizing, detailing);
    const refresh = (edited?: EventTarget | null): void => {
      if (linked.checked && edited === height)
        width.valueAsNumber = Math.round((size().height * grid.width) / grid.height);
      else if (linked.checked && edited) height.valueAsNumber = Math.round((size().width * grid.height) / grid.width);
      reveal(detailing, !(generated && linked.checked) && size().width * size().height > grid.width * grid.height);
      const valid = width.checkValidity() && height.checkValidity();
      const after = valid
        ? `They will be ${describeCells(resampledGrid(grid, size()).cellSizeM)}.`
        : `A side may be ${MIN_SIDE} to ${MAX_SIDE} cells.`;
      outcome.textContent = `The map has ${grid.width} × ${grid.height} cells of ${describeCells(grid.cellSizeM)}. ${after}`;
    };
    reveal(sizing);
    sizing.oninput = ({ target }) => refresh(target);
    refresh();
    const remark = make(
      'p',
      {},
      'This is the map’s working size. Its steps are done again at the new size, and its settings and Undo stay. For a larger file alone, choose a size in Export.',
    );
    return {
      body: [make('div', { className: 'import narrow' }, make('div', { className: 'side' }, outcome, form, remark))],
      buttons: [press],
    };
  });
}

export async function resampleMap(app: App): Promise<void> {
  await app.afterJobs();
  const { map, runner } = app;
  if (!map) return;
  if (map.lesson) throw new InputError('A lesson keeps its own size. Leave it to resample your map.');
  await runner.hold(async () => {
    const choice = await askForSize(
      map.terrain.grid,
      map.recipe !== undefined && map.terrain.state.start.heights === map.source.heights,
    );
    if (choice) await resampleTo(app, map, choice.size, choice.detailPercent);
  });
}
