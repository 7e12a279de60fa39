import { type Command, Option } from 'commander';
import { checkValue, parseAssignments, rangeOf } from '../core/parameters.ts';
import { writeGeoTiff } from '../formats/geotiff-write.ts';
import { writePicturePng } from '../formats/png-write.ts';
import { ledgerWarnings } from '../map/ledger.ts';
import { shadeMap } from '../map/picture.ts';
import { Terrain } from '../map/terrain.ts';
import { STORM_PARAMETERS, type StormParameters } from '../storm/parameters.ts';
import { withBackend } from './backend.ts';
import { addInputOptions, type InputOptions, readInput } from './input.ts';
import { addCommonOptions, type CommonOptions, chooseFrom, collect, parseCount } from './options.ts';
import { OutputFolder } from './output.ts';
import { figure, print, progress, toJson, warn } from './report.ts';

const LAYERS = ['height', 'water', 'sediment', 'map'] as const;

interface ErodeOptions extends CommonOptions, InputOptions {
  readonly out: string;
  readonly model: 'storm';
  readonly steps: number;
  readonly edges?: StormParameters['edges'];
  readonly set?: string[];
  readonly layers?: string;
}

async function erode(input: string, options: ErodeOptions): Promise<void> {
  const { steps, edges, seaLevel } = options;
  if (seaLevel !== undefined) checkValue('--sea-level', STORM_PARAMETERS.seaLevelM, seaLevel);
  const sea = seaLevel === undefined ? {} : { sea: true, seaLevelM: seaLevel };
  const storm = { edges, ...sea, ...parseAssignments(STORM_PARAMETERS, options.set ?? []) };
  const layers = chooseFrom('layer', LAYERS, options.layers?.split(','));
  const map = await readInput(input, options);
  const folder = new OutputFolder(options.out);

  const { values, ...run } = await withBackend(options.backend, async (backend) => {
    const terrain = await Terrain.create(backend, map, { storm, sliceMs: 100 });
    const start = performance.now();
    await terrain.runStorm(steps, { onProgress: progress('Storm') });
    const ledger = await terrain.ledger();
    const values = await terrain.read('height', 'water', 'sediment');
    return {
      adapter: backend.adapter,
      compute: (performance.now() - start) / 1000,
      peakGpuBytes: backend.peakGpuBytes,
      simulatedSeconds: steps * terrain.stormStepSeconds,
      parameters: terrain.stormParameters,
      ledger,
      values,
    };
  });
  const { compute, ledger, parameters, ...facts } = run;
  warn(ledgerWarnings(ledger));

  const names = layers.map((layer) => (layer === 'map' ? 'map.png' : `${layer}.tif`));
  for (const [index, layer] of layers.entries()) {
    const { grid } = map;
    const seaLevelM = parameters.sea ? parameters.seaLevelM : undefined;
    const bytes =
      layer === 'map'
        ? writePicturePng(grid.width, grid.height, shadeMap(grid, values, seaLevelM))
        : writeGeoTiff(grid, values[layer]);
    await folder.add(names[index], await bytes);
  }
  const report = {
    model: options.model,
    steps,
    ...facts,
    seconds: { compute, total: performance.now() / 1000 },
    files: [...names, 'report.json'].map((name) => folder.pathOf(name)),
    parameters,
    ledger,
    warnings: [...map.warnings, ...ledgerWarnings(ledger)],
  };
  await folder.add('report.json', toJson(report));
  folder.commit();

  const { water, ground, drift } = ledger;
  const volume = (m3: number): string => `${figure(m3)} m³`;
  print(options.json, report, [
    [
      'Storm',
      `${steps} steps (${figure(facts.simulatedSeconds)} s of weather) in ${figure(compute, 3)} s on ${facts.adapter}`,
    ],
    ['Rain', volume(water.rain)],
    ['Evaporated', volume(water.evaporated)],
    ['Water that left', volume(water.left + water.toSea)],
    ['Water standing', volume(water.standing)],
    ['Ground that left', volume(ground.left)],
    ['Ground suspended', volume(ground.suspended)],
    ['Drift', `water ${volume(drift.water)}, ground ${volume(drift.ground)}`],
    ['Files', report.files.join(', ')],
  ]);
}

export function addErode(program: Command): void {
  const parameters = Object.entries(STORM_PARAMETERS).map(
    ([name, row]) => `  ${name}: ${rangeOf(row)}\n      ${row.help}`,
  );
  const command = program
    .command('erode <input>')
    .description('rain on a heightmap, and write what becomes of it')
    .requiredOption('--out <dir>', 'the folder to write to')
    .addOption(new Option('--model <name>', 'the erosion model').choices(['storm']).default('storm'))
    .option('--steps <n>', 'how many steps to run', parseCount, 1000)
    .addOption(
      new Option('--edges <kind>', 'whether water can leave (default: open)').choices(STORM_PARAMETERS.edges.choices),
    )
    .option('--set <name=value>', 'set a parameter; may be repeated', collect)
    .option('--layers <a,b>', `write only these, of ${LAYERS.join(', ')}`)
    .addHelpText('after', `\nParameters:\n${parameters.join('\n')}`)
    .addHelpText('after', '\nExample:\n  thalweg erode valley.tif --out eroded --steps 2000 --set rainMmPerHour=200');
  addCommonOptions(addInputOptions(command)).action(erode);
}
