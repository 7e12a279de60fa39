/** Makes a new map with another number of cells, from the open one or from a project. */

import { type JobOptions, resize, type TerrainParameters } from '../../api/index.ts';
import { type DetailOptions, resampledGrid } from '../../api/maps.ts';
import { type Project, projectHeights } from '../../api/projects.ts';
import type { FullRecipe } from '../../api/worlds.ts';
import { checkGrid, type Size } from '../../core/grid.ts';
import { slicedStatistics } from '../../core/heightmap.ts';
import type { App } from '../app.ts';
import type { OpenMap } from '../open-map.ts';
import { prepare, replace, sliceMs } from '../opening.ts';
import { applyAppState, appStateOf } from '../storage/app-state.ts';
import { withMemoryFallback } from '../storage/memory.ts';
import { fileTask } from './files.ts';

function nameAt(name: string, { width, height }: Size): string {
  return `${name.replace(/ at \d+×\d+$/, '')} at ${width}×${height}`;
}

export function resampleInWorker(signal: AbortSignal): NonNullable<DetailOptions['resample']> {
  return (map, size, options) => fileTask('resample', { map, size, options }, signal);
}

/** It does nothing if another map has been opened by its turn. */
export function resampleTo(app: App, map: OpenMap, size: Size, detailPercent = 0): Promise<void> {
  const { name, terrain } = map;
  const { grid } = terrain;
  const cellsOf = ({ width, height }: Size): number => width * height;
  const retry = (smaller: Size): Promise<void> =>
    resampleTo(app, map, smaller, cellsOf(smaller) > cellsOf(grid) ? detailPercent : 0);
  // Someone who wants more cells has no use for fewer.
  const above = cellsOf(size) > cellsOf(grid) ? grid : undefined;
  return app.job('Resampling', async (job) => {
    if (map !== app.map) return;
    await withMemoryFallback(
      app,
      size,
      { verb: 'Resample to', retry, above, generated: Boolean(map.recipe) },
      async () => {
        const options = { sliceMs: sliceMs(app), detailPercent, resample: resampleInWorker(job.signal) };
        const makeWorld = async (recipe: FullRecipe, own: JobOptions): Promise<OpenMap['source']> =>
          (
            await app.worldMaker.generate(app.backend, recipe, {
              ...job,
              ...own,
              ...options,
              onPreview: async () => {},
            })
          ).world;
        const resized = await resize(app.backend, map, size, { ...job, ...options, makeWorld });
        const heights = await slicedStatistics(resized.source.heights);
        const state = { ...appStateOf(app), brush: undefined, line: undefined, pose: undefined, draft: resized.recipe };
        await replace(
          app,
          { ...resized, heights, lesson: undefined, name: resized.recipe ? name : nameAt(name, size) },
          false,
        );
        applyAppState(app, state);
        app.autosave.opened(true);
      },
    );
  });
}

/** For a project that is too large to open whole. */
export function openGroundOf(app: App, project: Project, size: Size): Promise<void> {
  const { name, parameters } = project.manifest;
  const retry = (smaller: Size): Promise<void> => openGroundOf(app, project, smaller);
  return app.job(`Opening ${name}`, (job) =>
    withMemoryFallback(app, size, { verb: 'Open its ground at', retry }, async () => {
      const { grid, heights } = await projectHeights(project, job);
      checkGrid(resampledGrid(grid, size));
      const { sea, seaLevelM, edges, climate, latitudeDeg, rainMmPerYear } = parameters as Partial<TerrainParameters>;
      const wrap = edges === 'wrapped';
      const source = await resampleInWorker(job.signal)({ grid, heights }, size, { wrap });
      const kept = { sea, seaLevelM, edges, climate, latitudeDeg, rainMmPerYear };
      const map = await prepare(app, { name: nameAt(name, size), source }, kept, { signal: job.signal });
      await replace(app, map, wrap && grid.georeference?.frame === 'degrees');
      app.autosave.opened(true);
    }),
  );
}
