import { checkSize, type Size } from '../../core/grid.ts';
import { type HeightStatistics, heightStatistics } from '../../core/heightmap.ts';
import type { JobOptions } from '../../core/scheduler.ts';
import { MissingOptionError } from '../../formats/raster.ts';
import type { ReadOptions, ReadResult } from '../../formats/read.ts';
import type { App } from '../app.ts';
import { withRoom } from '../keeping/room.ts';
import { prepare, replace } from '../opening.ts';
import { tell } from '../page.ts';
import { fileTask } from './files.ts';

export const precise = new Intl.NumberFormat('en', { maximumSignificantDigits: 6 });

export function describeCells([x, y]: readonly number[]): string {
  const sides = new Set([x, y].map((side) => precise.format(Number(side.toPrecision(4)))));
  return `${[...sides].join(' × ')} m`;
}

export function describeHeights({ min, max, voids }: HeightStatistics): string {
  const range = Number.isNaN(min) ? 'none' : `${precise.format(min)} to ${precise.format(max)} m`;
  return voids > 0 ? `${range}, with ${voids.toLocaleString('en')} void cells` : range;
}

function readAndOpen(app: App, file: File, options: ReadOptions): Promise<void> {
  return app.job(`Opening ${file.name}`, async (job) =>
    open(app, file, options, await fileTask('read', { file, options }, job.signal), job),
  );
}

async function open(app: App, file: File, options: ReadOptions, source: ReadResult, job: JobOptions): Promise<void> {
  const retry = (resample: Size): Promise<void> => readAndOpen(app, file, { ...options, resample });
  await withRoom(app, source.grid, { verb: 'Open at', retry }, async () =>
    replace(app, await prepare(app, { name: file.name, source }, {}, job), false),
  );
  // Opening a file is no wish to erode it.
  void app.runner.pause();
  const { width, height, cellSizeM, georeference } = source.grid;
  const placed = georeference && georeference.frame !== 'local' ? ', in its place on the globe' : '';
  const heights = describeHeights(heightStatistics(source.heights));
  tell(
    `Read as ${source.format}${placed}: ${width} × ${height} cells of ${describeCells(cellSizeM)}; heights ${heights}.`,
  );
}

/** Opens a file at once if it says all that is needed, and otherwise asks for the rest. */
export async function importHeightmap(app: App, file: File, known: ReadOptions): Promise<void> {
  let unsaid: { missing?: MissingOptionError } | undefined;
  await app.job(`Opening ${file.name}`, async (job) => {
    const source = await fileTask('read', { file, options: known }, job.signal).catch((error) => {
      if (!(error instanceof MissingOptionError)) throw error;
      unsaid = { missing: error };
    });
    if (!source) return;
    checkSize(source.grid.width, source.grid.height);
    if (source.terraced || Object.values(source.assumed).some(Boolean)) {
      unsaid = {};
      return;
    }
    await open(app, file, known, source, job);
    for (const warning of source.warnings) tell(warning);
  });
  if (!unsaid) return;

  const { askAboutFile } = await import('./import-dialog.ts');
  const { missing } = unsaid;
  await app.runner.hold(async () => {
    const options = await askAboutFile(file, known, missing);
    if (options) await readAndOpen(app, file, options);
  });
}
