import { type Command, Option } from 'commander';
import { sourceOfTerrain } from '../api/exports.ts';
import type { Backend, Ledger, TerrainParameters } from '../api/index.ts';
import { ALL_PROCESSES, ledgerWarnings, type ProcessName, processNamed, type TerrainProcess } from '../api/maps.ts';
import { MAP_PARAMETERS, type ParameterTable } from '../api/parameters.ts';
import { InputError } from '../core/errors.ts';
import { heightStatistics } from '../core/heightmap.ts';
import { withBackend } from './backend.ts';
import { writePlainLayers } from './drained-layers.ts';
import {
  addExportOptions,
  type Exported,
  type ExportOptions,
  type ExportRequest,
  exportRows,
  shareLayers,
  withExportLayers,
  writeExport,
} from './exporting.ts';
import { addJobOptions, finishJob, type MapJobOptions, openFolder, parameterChanges, parameterHelp } from './job.ts';
import { parseCount } from './options.ts';
import type { OutputFolder } from './output.ts';
import { type MapInput, PROJECT_FILE, readMapInput, workOn, writeProject } from './project.ts';
import { figure, print, progress, warn } from './report.ts';

const LAYERS = ['height', 'water', 'sediment', 'map'] as const;
/** Each is written unasked by the model that makes it. */
const MODEL_LAYERS = ['ice', 'debris'] as const;

interface ErodeOptions extends MapJobOptions, ExportOptions {
  readonly model: ProcessName;
  readonly steps?: number;
  readonly fillRivers?: boolean;
}

interface Run {
  readonly names: readonly string[];
  readonly computeSeconds: number;
  readonly adapter: string;
  readonly peakGpuBytes: number;
  readonly simulatedSeconds?: number;
  readonly simulatedYears?: number;
  readonly parameters: TerrainParameters;
  readonly ledger: Ledger;
  /** Rows for the summary, about the model's own layers. */
  readonly deepest: readonly string[][];
  readonly exported?: Exported;
}

function parametersOf({ parameters, otherParameters }: TerrainProcess): ParameterTable {
  return { ...parameters, ...otherParameters };
}

async function simulate(
  backend: Backend,
  map: MapInput,
  changes: Partial<TerrainParameters>,
  { model, steps, fillRivers, asked }: Omit<ErodeOptions, 'layers'> & { steps: number; asked: readonly string[] },
  folder: OutputFolder,
  exports?: ExportRequest,
): Promise<Run> {
  const work = await workOn(backend, map, changes);
  const { terrain } = work;
  const process = processNamed(model);
  const before = process.elapsed?.(terrain.clock, terrain.grid).amount ?? 0;
  for (const pass of process.passes) await backend.prepare(pass);
  const start = performance.now();
  if (fillRivers) await terrain.fillRivers({ onProgress: progress('Filling rivers') });
  await terrain.run(model, steps, { onProgress: progress(process.label) });
  const elapsed = process.elapsed?.(terrain.clock, terrain.grid);
  const ledger = await terrain.ledger();
  const computeSeconds = (performance.now() - start) / 1000;
  const deepest: string[][] = [];
  for (const name of MODEL_LAYERS.filter((own) => process.layers?.[own]))
    deepest.push([`Deepest ${name}`, `${figure(heightStatistics((await terrain.read(name))[name]).max, 3)} m`]);
  const source = sourceOfTerrain(terrain, work.source.heights);
  const { names } = await writePlainLayers(folder, source, asked, true);
  const exported = exports && (await writeExport(folder, source, exports));
  if (asked.includes('project')) {
    await writeProject(folder, PROJECT_FILE, work, map.project);
    names.push(PROJECT_FILE);
  }
  return {
    ledger,
    deepest,
    exported,
    names,
    computeSeconds,
    adapter: backend.adapter,
    peakGpuBytes: backend.peakGpuBytes,
    ...(elapsed && { [elapsed.unit === 'years' ? 'simulatedYears' : 'simulatedSeconds']: elapsed.amount - before }),
    parameters: terrain.parameters,
  };
}

function ledgerRows(process: TerrainProcess, { water, ground, drift }: Ledger): string[][] {
  const volume = (m3: number): string => `${figure(m3)} m³`;
  const flows = !process.water
    ? { Uplifted: ground.uplifted, Cut: ground.incised, 'Laid down': ground.deposited }
    : {
        'Water at the start': water.initial,
        Rain: water.rain,
        Poured: water.brushed + water.flooded,
        Evaporated: water.evaporated,
        'Water that left': water.left + water.toSea,
        'Water standing': water.standing,
        'Ground suspended': ground.suspended,
      };
  return [
    ...Object.entries({ ...flows, 'Ground that left': ground.left }).map(([label, m3]) => [label, volume(m3)]),
    ['Drift', `water ${volume(drift.water)}, ground ${volume(drift.ground)}`],
  ];
}

async function erode(inputs: string[], options: ErodeOptions): Promise<void> {
  const process = processNamed(options.model);
  const { model, steps = process.defaultSteps } = options;
  if (options.fillRivers && !process.water?.fillsRivers) {
    const reason = `${process.label} ${process.water ? 'has rules of flow of its own' : 'moves no standing water'}`;
    throw new InputError(`--fill-rivers is for Storm, since ${reason}. Leave it out, or use --model storm.`);
  }
  const table = { ...MAP_PARAMETERS, ...parametersOf(process) };
  const changes = parameterChanges(table, options);
  const { layers: asked, exports } = shareLayers(
    options,
    [...LAYERS, ...MODEL_LAYERS, 'project'],
    [...LAYERS, ...MODEL_LAYERS.filter((name) => process.layers?.[name])],
  );
  const map = await readMapInput(inputs, options);
  const folder = openFolder(options, asked, inputs);

  const { names, computeSeconds, parameters, exported, deepest, ...facts } = await withBackend(
    options.backend,
    (backend) => simulate(backend, map, changes, { ...options, steps, asked }, folder, exports),
  );
  const warnings = ledgerWarnings(facts.ledger);
  warn(warnings);
  const report = await finishJob(folder, [...names, ...(exported?.names ?? [])], computeSeconds, {
    model,
    steps,
    ...facts,
    parameters: Object.fromEntries(Object.entries(parameters).filter(([name]) => name in table)),
    export: exported?.facts,
    warnings: [...map.warnings, ...warnings, ...(exported?.warnings ?? [])],
  });

  const { simulatedSeconds, simulatedYears } = facts;
  const years = simulatedYears === undefined ? 'made-up units, and no forecast' : `${figure(simulatedYears)} years`;
  const span = simulatedSeconds === undefined ? years : `${figure(simulatedSeconds)} s of weather`;
  print(options.json, report, [
    [process.label, `${steps} steps (${span}) in ${figure(computeSeconds, 3)} s on ${facts.adapter}`],
    ...deepest,
    ...ledgerRows(process, facts.ledger),
    ...exportRows(exports, exported),
    ['Files', report.files.join(', ')],
  ]);
}

export function addErode(program: Command): void {
  const usualSteps = ALL_PROCESSES.map(({ defaultSteps, label }) => `${defaultSteps} of ${label}`);
  const command = program
    .command('erode <input...>')
    .description('erode a heightmap, and write what becomes of it')
    .addOption(
      new Option('--model <name>', 'a storm, geological time, glaciers, rockfall, or the teaching model')
        .choices(ALL_PROCESSES.map(({ name }) => name))
        .default('storm'),
    )
    .option('--steps <n>', `how many steps to run (default: ${usualSteps.join(', ')})`, parseCount)
    .option('--fill-rivers', 'start Storm with running rivers and full lakes');
  addExportOptions(addJobOptions(command, withExportLayers([...LAYERS, 'project']))).addHelpText(
    'after',
    parameterHelp(MAP_PARAMETERS, 'Parameters of every model'),
  );
  for (const process of ALL_PROCESSES)
    command.addHelpText('after', parameterHelp(parametersOf(process), `Parameters of ${process.label}`));
  const examples = [
    'valley.tif --out eroded --steps 2000 --set rainMmPerHour=200',
    'hill.png --out range --model ages',
    'hill.png --out lesson --model simple --set carrying=100',
  ];
  command
    .addHelpText('after', `\nExamples:\n${examples.map((line) => `  thalweg erode ${line}`).join('\n')}`)
    .action(erode);
}
