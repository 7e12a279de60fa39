import type { Command } from 'commander';
import { SHAPE_PARAMETERS, SHAPING_PASSES, shapeInPlace } from '../api/editing.ts';
import { pick, SITE_PARAMETERS } from '../api/parameters.ts';
import { withBackend } from './backend.ts';
import {
  BIOMES_OPTION,
  biomesFrom,
  countRows,
  DRAINED_LAYERS,
  openSource,
  writeDrainedLayers,
} from './drained-layers.ts';
import {
  addExportOptions,
  type ExportOptions,
  exportRows,
  shareLayers,
  withExportLayers,
  writeExport,
} from './exporting.ts';
import { addJobOptions, finishJob, type MapJobOptions, openFolder, parameterChanges, parameterHelp } from './job.ts';
import { biomesOf, mergeProjectCartography, mergeProjectParameters, readMapInput } from './project.ts';
import { figure, print, progress, warn } from './report.ts';
import { RIVER_OPTION, type RiverOptions, shapingFacts, shapingRows } from './shaping.ts';

const LAYERS = ['height', ...DRAINED_LAYERS] as const;
const USUAL_LAYERS = ['height', 'rivers', 'lakes', 'bays', 'sites', 'map'] as const;
const PARAMETERS = { ...SHAPE_PARAMETERS, ...SITE_PARAMETERS };

interface RiversOptions extends MapJobOptions, RiverOptions, ExportOptions {
  readonly seed?: string;
  readonly biomes?: string;
}

async function runRivers(inputs: string[], options: RiversOptions): Promise<void> {
  const asked = parameterChanges(PARAMETERS, options);
  const { layers, exports } = shareLayers(options, LAYERS, USUAL_LAYERS);
  const chosen = biomesFrom(options.biomes);
  const source = await readMapInput(inputs, options);
  const [changes, biomes] = [
    mergeProjectParameters(PARAMETERS, source, asked),
    biomesOf(source, options.biomes, chosen),
  ];
  const folder = openFolder(options, layers, inputs);

  const { names, computeSeconds, warnings, exported, ...facts } = await withBackend(
    options.backend,
    async (backend) => {
      for (const pass of SHAPING_PASSES) await backend.prepare(pass);
      const start = performance.now();
      const map = await shapeInPlace(backend, source, {
        parameters: pick(SHAPE_PARAMETERS, changes),
        seed: options.seed,
        rivers: options.river,
        sliceMs: 100,
        onProgress: progress('Shaping'),
      });
      const shapingSeconds = (performance.now() - start) / 1000;
      const shaped = await openSource(
        backend,
        map,
        { parameters: changes, biomes, cartography: mergeProjectCartography(source, {}) },
        [...layers, ...(exports?.layers ?? [])],
      );
      const drained = await writeDrainedLayers(backend, folder, shaped, layers);
      const exported = exports && (await writeExport(folder, shaped, exports));
      return {
        exported,
        ...drained,
        ...shapingFacts(map),
        names: [...drained.names, ...(exported?.names ?? [])],
        computeSeconds: shapingSeconds + drained.computeSeconds,
      };
    },
  );
  const own = [
    ...(facts.parameters.sea
      ? []
      : ['The map has no sea, so it gets no bay rivers, deltas or shores. Give it one with --sea-level.']),
    ...warnings,
  ];
  warn(own);
  const report = await finishJob(folder, names, computeSeconds, {
    ...facts,
    export: exported?.facts,
    warnings: [...source.warnings, ...own, ...(exported?.warnings ?? [])],
  });
  const { width, height } = source.grid;
  print(options.json, report, [
    ['Rivers', `${width} × ${height} cells in ${figure(computeSeconds, 3)} s on ${facts.adapter}`],
    ...shapingRows(facts),
    ...countRows(facts),
    ...exportRows(exports, exported),
    ['Files', report.files.join(', ')],
  ]);
}

export function addRivers(program: Command): void {
  const command = program
    .command('rivers <input...>')
    .description('give a heightmap bay rivers, meanders, deltas and shores, and find its sites');
  addExportOptions(addJobOptions(command, withExportLayers(LAYERS)))
    .option('--seed <text>', 'any text (default: 1)')
    .option(...RIVER_OPTION)
    .option(...BIOMES_OPTION)
    .addHelpText('after', parameterHelp(PARAMETERS))
    .addHelpText('after', '\nExample:\n  thalweg rivers coast.tif --out shaped --sea-level 0 --set bayRivers=10')
    .action(runRivers);
}
