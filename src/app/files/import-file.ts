import { MissingOptionError, type ReadOptions, type ReadResult } from '../../api/formats.ts';
import type { JobOptions } from '../../api/index.ts';
import { crossedVoids } from '../../api/maps.ts';
import { InputError } from '../../core/errors.ts';
import { checkSize, type Size } from '../../core/grid.ts';
import { heightStatistics } from '../../core/heightmap.ts';
import type { App } from '../app.ts';
import type { OpenMap } from '../open-map.ts';
import { prepare, replace } from '../opening.ts';
import { tell } from '../page.ts';
import { withMemoryFallback } from '../storage/memory.ts';
import { type Files, fileTask } from './files.ts';
import { describeCells, describeHeights } from './import-text.ts';

const openedFrom = new WeakMap<OpenMap, Files>();

function readAndOpen(app: App, files: Files, options: ReadOptions): Promise<void> {
  return app.job(`Opening ${files[0].name}`, async (job) =>
    open(app, files, options, await fileTask('read', { files, options }, job.signal), job),
  );
}

async function open(app: App, files: Files, options: ReadOptions, source: ReadResult, job: JobOptions): Promise<void> {
  const retry = (resample: Size): Promise<void> => readAndOpen(app, files, { ...options, resample });
  await withMemoryFallback(app, source.grid, { verb: 'Open at', retry }, async () =>
    replace(app, await prepare(app, { name: files[0].name, source }, {}, job), false),
  );
  // Opening a file is no wish to erode it.
  void app.runner.pause();
  if (app.map) openedFrom.set(app.map, files);
  const { width, height, cellSizeM, georeference } = source.grid;
  const placed = georeference && georeference.frame !== 'local' ? ', in its place on the globe' : '';
  const heights = describeHeights(heightStatistics(source.heights));
  tell(
    `Read as ${source.format}${placed}: ${width} × ${height} cells of ${describeCells(cellSizeM)}; heights ${heights}.`,
  );
  if (crossedVoids(source.grid, source.heights).length > 0) {
    const take = (): void => void readAndOpen(app, files, { ...options, fillVoids: true });
    tell(
      'The ground has holes. Rivers are routed across them, but rain that runs into one leaves the map.',
      'lasting',
      {
        label: 'Fill voids',
        take,
      },
    );
  }
}

async function askAndOpen(app: App, files: Files, question: MissingOptionError | 'all' | undefined): Promise<void> {
  const { askAboutFile } = await import('./import-dialog.ts');
  await app.runner.hold(async () => {
    const options = await askAboutFile(files, question);
    if (options) await readAndOpen(app, files, options);
  });
}

/** Opens a file at once if it says all that is needed, and otherwise asks for the rest. */
export async function importHeightmap(app: App, files: Files): Promise<void> {
  let unsaid: { missing?: MissingOptionError } | undefined;
  await app.job(`Opening ${files[0].name}`, async (job) => {
    const source = await fileTask('read', { files, options: {} }, job.signal).catch((error) => {
      if (!(error instanceof MissingOptionError) || error.option === 'encoding') throw error;
      unsaid = { missing: error };
    });
    if (!source) return;
    checkSize(source.grid.width, source.grid.height);
    if (source.heights.every(Number.isNaN)) {
      throw new InputError(`${files[0].name}: Every cell is a void, so the file holds no heights. Open another.`);
    }
    if (source.terraced || Object.values(source.assumed).some(Boolean)) {
      unsaid = {};
      return;
    }
    await open(app, files, {}, source, job);
    for (const warning of source.warnings) tell(warning);
  });
  if (unsaid) await askAndOpen(app, files, unsaid.missing);
}

/** Reads the open map's file again, with every option on offer. */
export async function reopen(app: App): Promise<void> {
  const files = app.map && openedFrom.get(app.map);
  if (!files) throw new InputError('This map was not read from a heightmap file just now. Open the file first.');
  await askAndOpen(app, files, 'all');
}
