/** Asks for a region's size and opens it. */
import { type Box, openRegion } from '../../api/index.ts';
import { boxOf, cellsIn, gridOver, planRegion } from '../../api/regions.ts';
import { InputError, messageOf } from '../../core/errors.ts';
import { type Grid, MAX_SIDE, MIN_SIDE, type Rect, type Size } from '../../core/grid.ts';
import { slicedStatistics } from '../../core/heightmap.ts';
import type { App } from '../app.ts';
import { ask } from '../dialog.ts';
import type { OpenMap } from '../open-map.ts';
import { replace, sliceMs } from '../opening.ts';
import { make } from '../page.ts';
import { withMemoryFallback } from '../storage/memory.ts';
import { formWith, group, labelled, numberField, reveal } from './import-fields.ts';
import { describeCells } from './import-text.ts';

const SIDES = ['West', 'South', 'East', 'North'];

interface Choice extends Size {
  readonly box: Box;
}

/** Its cells are square on the ground. */
function sizeFor(grid: Grid, cells: Rect, longest: number): Size {
  const sidesM = gridOver(grid, cells, { width: 1, height: 1 }).cellSizeM;
  const [width, height] = sidesM.map((sideM) =>
    Math.max(Math.round((longest * sideM) / Math.max(...sidesM)), MIN_SIDE),
  );
  return { width, height };
}

function askForRegion(grid: Grid, wrap: boolean, cells: Rect, usualSide: number): Promise<Choice | undefined> {
  return ask<Choice>('Open a region', (answer) => {
    const exact = boxOf(grid, cells);
    const texts = exact.map((own) => `${Number(own.toPrecision(9))}`);
    const edges = SIDES.map((name, side) => Object.assign(numberField(name.toLowerCase()), { value: texts[side] }));
    const longest = Object.assign(numberField('side', { min: MIN_SIDE, max: MAX_SIDE, whole: true }), {
      value: `${usualSide}`,
    });
    const unit = { degrees: '°', local: 'm' }[grid.georeference?.frame as string] ?? (grid.georeference ? '' : 'm');
    const fields = group(
      '',
      labelled('Longer side', longest, 'cells'),
      ...edges.map((field, side) => labelled(SIDES[side], field, unit)),
    );
    const outcome = make('p', { role: 'status' });
    let choice: Choice | undefined;
    const [form, press] = formWith('Open', () => choice && answer(choice), fields);
    fields.oninput = () => {
      try {
        // An edge that is not edited keeps its exact place.
        const [west, south, east, north] = edges.map((field, side) =>
          field.value === texts[side] ? exact[side] : field.valueAsNumber,
        );
        const box: Box = [west, south, east, north];
        const size = sizeFor(grid, cellsIn(grid, box, wrap), longest.valueAsNumber);
        const { cellSizeM } = planRegion(grid, wrap, box, size).grid;
        choice = { box, ...size };
        outcome.textContent = `It will have ${size.width} × ${size.height} cells of ${describeCells(cellSizeM)}, where this map’s are ${describeCells(grid.cellSizeM)}.`;
      } catch (error) {
        choice = undefined;
        outcome.textContent = messageOf(error);
      }
      press.disabled = !choice;
    };
    reveal(fields);
    fields.dispatchEvent(new Event('input'));
    const remark = make('p', {}, 'This map is kept, and “Parent” brings it back.');
    return {
      body: [make('div', { className: 'import narrow' }, make('div', { className: 'side' }, outcome, form, remark))],
      buttons: [press],
    };
  });
}

function open(app: App, parent: OpenMap, { box, ...size }: Choice): Promise<void> {
  const retry = (smaller: Size): Promise<void> => open(app, parent, { box, ...smaller });
  return app.job('Making the region', async (job) => {
    if (parent !== app.map) return;
    await withMemoryFallback(app, size, { verb: 'Open it at', retry }, async () => {
      // The parent counts as work from now on, so it stays in the store.
      app.autosave.opened(true);
      await app.autosave.save();
      const options = { ...job, ...size, sliceMs: sliceMs(app), trace: app.drainageUpdater.tracer(job.signal) };
      const region = await openRegion(parent, box, { ...options, parentId: app.autosave.idOf(parent) });
      const { rivers, natural, bands } = app.settings;
      await replace(
        app,
        { ...region, heights: await slicedStatistics(region.source.heights), lesson: undefined },
        false,
      );
      Object.assign(app.settings, { rivers, natural, bands });
      app.chooseTool(app.tools.look);
      app.autosave.opened();
    });
  });
}

/** It opens paused. */
export async function chooseRegion(app: App, cells: Rect): Promise<void> {
  await app.afterJobs();
  const { map, runner, openingWorld } = app;
  if (!map) return;
  if (map.lesson) throw new InputError('A lesson has no regions. Leave it to open one of your map.');
  const { grid, parameters } = map.terrain;
  const resume = runner.running;
  await runner.pause();
  const choice = await askForRegion(
    grid,
    parameters.edges === 'wrapped',
    cells,
    Math.max(grid.width, grid.height, openingWorld.width),
  );
  if (choice) await open(app, map, choice);
  if (resume && map === app.map) runner.start();
}
