import type { Command } from 'commander';
import type { Catchment } from '../api/index.ts';
import { DRAIN_PARAMETERS, HYDROLOGY_LAYERS } from '../api/maps.ts';
import { withBackend } from './backend.ts';
import {
  BIOMES_OPTION,
  biomesFrom,
  countRows,
  DRAINED_LAYERS,
  openSource,
  writeDrainedLayers,
} from './drained-layers.ts';
import { addJobOptions, finishJob, type MapJobOptions, openFolder, parameterChanges, parameterHelp } from './job.ts';
import { chooseFrom, parseNumber } from './options.ts';
import { addOutletOptions, type OutletOptions, outletsOn, writeCatchments } from './outlets.ts';
import { biomesOf, mergeProjectCartography, mergeProjectParameters, readMapInput } from './project.ts';
import { exampleHelp, figure, print, warn } from './report.ts';

const LAYERS = [...DRAINED_LAYERS, ...HYDROLOGY_LAYERS];
/** These need a climate or a sea, so like those of hydrology they are written only when `--layers` names them. */
const ON_REQUEST = ['biomes', 'bays', 'sites', 'map'];

interface DrainCommandOptions extends MapJobOptions, OutletOptions {
  readonly biomes?: string;
  readonly breach?: number;
}

function catchmentRows({ mouth, areaM2, dischargeM3PerS, lake }: Catchment): string[][] {
  const flow = `${figure(areaM2)} m² and ${figure(dischargeM3PerS)} m³/s at column ${mouth[0]}, row ${mouth[1]}`;
  if (!lake) return [['Catchment', flow]];
  const water = `${figure(lake.areaM2)} m² and ${figure(lake.volumeM3)} m³ at a level of ${figure(lake.levelM, 6)} m`;
  return [
    ['Catchment', flow],
    [lake.closed ? 'Its closed lake' : 'Its lake', water],
  ];
}

async function runDrain(inputs: string[], options: DrainCommandOptions): Promise<void> {
  const breach = options.breach === undefined ? [] : [`breachDepthM=${options.breach}`];
  const changes = parameterChanges(DRAIN_PARAMETERS, { ...options, set: [...breach, ...(options.set ?? [])] });
  const layers = chooseFrom(
    'layer',
    LAYERS,
    options.layers?.split(',') ?? DRAINED_LAYERS.filter((name) => !ON_REQUEST.includes(name)),
  );
  const biomes = biomesFrom(options.biomes);
  const map = await readMapInput(inputs, options);
  const outlets = outletsOn(map.grid, options);
  const folder = openFolder(options, layers, inputs);

  const { names, computeSeconds, warnings, ...facts } = await withBackend(options.backend, async (backend) => {
    const chosen = {
      parameters: mergeProjectParameters(DRAIN_PARAMETERS, map, changes),
      biomes: biomesOf(map, options.biomes, biomes),
      cartography: mergeProjectCartography(map, {}),
    };
    const source = await openSource(backend, map, chosen, layers);
    const found = outlets && (await writeCatchments(folder, source, outlets));
    const drained = await writeDrainedLayers(backend, folder, source, layers);
    return {
      ...drained,
      names: [...(found?.names ?? []), ...drained.names],
      warnings: [...new Set([...drained.warnings, ...(found?.warnings ?? [])])],
      catchment: found?.catchments[0],
      catchments: found?.catchments,
    };
  });
  warn(warnings);
  const report = await finishJob(folder, names, computeSeconds, { ...facts, warnings: [...map.warnings, ...warnings] });

  const { adapter, catchments = [] } = facts;
  const rows = [
    ['Drainage', `${map.grid.width} × ${map.grid.height} cells in ${figure(computeSeconds, 3)} s on ${adapter}`],
  ];
  rows.push(...countRows(facts));
  rows.push(...catchments.flatMap(catchmentRows));
  print(options.json, report, [...rows, ['Files', report.files.join(', ')]]);
}

export function addDrain(program: Command): void {
  const command = program.command('drain <input...>').description('find a heightmap’s rivers, lakes and basins');
  addOutletOptions(addJobOptions(command, LAYERS))
    .option(...BIOMES_OPTION)
    .option('--breach <m>', 'cut through dams and embankments up to this high, and fill only the rest', parseNumber)
    .addHelpText('after', parameterHelp(DRAIN_PARAMETERS))
    .addHelpText(
      'after',
      exampleHelp(
        'drain valley.tif --out drained --set riverAreaM2=1e6',
        'drain valley.tif --out basin --outlet 376400,3792800 --breach 10 --layers rivers,hand',
      ),
    )
    .action(runDrain);
}
