/** `build --tile-size`: each file goes into place as it is made, so a run can be stopped, taken up again or shared out. */
import { readFile } from 'node:fs/promises';
import { numbersOf, planTiles, TILE_LAYERS, tileAt } from '../api/exports.ts';
import { buildTiles, type TileFolder } from '../api/index.ts';
import { withBackend } from './backend.ts';
import { type BuildOptions, problemsOf, SLICE, type Source } from './build-source.ts';
import { finishJob, openFolder } from './job.ts';
import { chooseFrom } from './options.ts';
import { figure, interruption, print, progress, warn } from './report.ts';

export async function runTiles(source: Source, paths: readonly string[], options: BuildOptions): Promise<void> {
  const { target, format, outRange: rangeM, region, tile, size } = options;
  const layers =
    options.layers === undefined ? undefined : chooseFrom('tiled layer', TILE_LAYERS, options.layers.split(','));
  const order = { ...size, target, format, rangeM, region, layers, tileSize: options.tileSize as number };
  const tiling = planTiles(source.grid, source.wrap, order);
  if (tile) tileAt(tiling, tile);
  const output = openFolder(options, [], paths);
  const folder: TileFolder = {
    read: (name) => readFile(output.pathOf(name)).catch(() => undefined),
    write(name, bytes) {
      interruption.note = 'The tiles that are done stay. Give the same command to go on.';
      return output.place(name, bytes);
    },
  };
  const { files, plan, computeSeconds, problems, ...facts } = await withBackend(options.backend, async (backend) => {
    const start = performance.now();
    const work = await source.open(backend);
    const built = await buildTiles(work.terrain, folder, { ...order, ...SLICE, tile, onProgress: progress('Tiles') });
    const { adapter, peakGpuBytes } = backend;
    return {
      ...built,
      adapter,
      peakGpuBytes,
      problems: problemsOf(work),
      computeSeconds: (performance.now() - start) / 1000,
    };
  });
  const warnings = [...problems, ...plan.warnings];
  warn(warnings);
  const { size: world, grid, tiles } = plan.layout;
  const report = await finishJob(output, files, computeSeconds, {
    ...facts,
    ...world,
    cellSize: grid.cellSizeM,
    tiles: tiles.length,
    range: plan.rangeM,
    peakHostBytes: 1024 * process.resourceUsage().maxRSS,
    warnings: [...source.warnings, ...warnings],
  });
  print(options.json, report, [
    ...numbersOf(plan).map((row) => [...row]),
    ['Built', `${facts.built} of them${facts.kept > 0 ? `, and ${facts.kept} were there already` : ''}`],
    ['Time', `${figure(computeSeconds, 3)} s on ${facts.adapter}`],
    ['Manifest', output.pathOf('manifest.json')],
  ]);
}
