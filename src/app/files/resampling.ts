/** Makes a new map with another number of cells, from the open one or from a project. */

import type { JobOptions, TerrainParameters } from '../../api/index.ts';
import { type DetailOptions, enlargeWithDetail, resampledGrid } from '../../api/maps.ts';
import { type Project, projectHeights } from '../../api/projects.ts';
import { checkGrid, type Size } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import type { App } from '../app.ts';
import type { OpenMap } from '../open-map.ts';
import { prepare, replace, sliceMs } from '../opening.ts';
import { withMemoryFallback } from '../storage/memory.ts';
import { fileTask } from './files.ts';

interface Ground extends Heightmap {
  readonly name: string;
  readonly parameters: Partial<TerrainParameters>;
}

async function openResampled(
  app: App,
  { name, grid, heights, parameters }: Ground,
  size: Size,
  detailPercent: number,
  job: Required<JobOptions>,
): Promise<void> {
  checkGrid(resampledGrid(grid, size));
  const { sea, seaLevelM, edges, climate, latitudeDeg, rainMmPerYear } = parameters;
  const wrap = edges === 'wrapped';
  const resample: DetailOptions['resample'] = (map, size, options) =>
    fileTask('resample', { map, size, options }, job.signal);
  const boundary = { sea, seaLevelM, edges };
  const options = { ...job, sliceMs: sliceMs(app), detailPercent, boundary, resample };
  const source = await (detailPercent > 0
    ? enlargeWithDetail(app.backend, { grid, heights }, size, options)
    : resample({ grid, heights }, size, { wrap }));
  const next = { name: `${name.replace(/ at \d+×\d+$/, '')} at ${size.width}×${size.height}`, source };
  const kept = { ...boundary, climate, latitudeDeg, rainMmPerYear };
  const planet = wrap && grid.georeference?.frame === 'degrees';
  await replace(app, await prepare(app, next, kept, { signal: job.signal }), planet);
  app.autosave.opened(true);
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
    await withMemoryFallback(app, size, { verb: 'Resample to', retry, above }, async () => {
      const { height: heights } = await terrain.read('height');
      await openResampled(app, { name, grid, heights, parameters: terrain.parameters }, size, detailPercent, job);
    });
  });
}

/** For a project that is too large to open whole. */
export function openGroundOf(app: App, project: Project, size: Size): Promise<void> {
  const { name, parameters } = project.manifest;
  const retry = (smaller: Size): Promise<void> => openGroundOf(app, project, smaller);
  return app.job(`Opening ${name}`, (job) =>
    withMemoryFallback(app, size, { verb: 'Open its ground at', retry }, async () =>
      openResampled(app, { ...(await projectHeights(project, job)), name, parameters }, size, 0, job),
    ),
  );
}
