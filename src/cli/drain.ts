import { type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../core/errors.ts';
import type { Grid, Point } from '../core/grid.ts';
import type { Catchment } from '../drainage/catchment.ts';
import { DRAIN_PARAMETERS } from '../drainage/drainage.ts';
import { withBackend } from './backend.ts';
import { BIOMES_OPTION, biomesFrom, countRows, DRAINED_LAYERS, writeDrainedLayers } from './drained-layers.ts';
import { addJobOptions, finishJob, type MapJobOptions, openFolder, parameterChanges, parameterHelp } from './job.ts';
import { chooseFrom } from './options.ts';
import { biomesOf, overProject, readMapInput } from './project.ts';
import { figure, print, warn } from './report.ts';

/** These need a climate or a sea, so they are written only when `--layers` names them. */
const ON_REQUEST = ['biomes', 'bays', 'sites', 'map'];

interface DrainCommandOptions extends MapJobOptions {
  readonly catchment?: Point;
  readonly biomes?: string;
}

function parseCell(text: string): Point {
  const match = /^\s*(\d+)\s*,\s*(\d+)\s*$/.exec(text);
  if (match) return [Number(match[1]), Number(match[2])];
  throw new InvalidArgumentError('It must be COLUMN,ROW, counted from 0 at the north-west corner, such as 120,45.');
}

/** Checked before the work starts, which on a large map is long. */
function checkCell({ width, height }: Grid, [column, row]: Point): void {
  if (column < width && row < height) return;
  throw new InputError(
    `--catchment ${column},${row} is off the map: columns run from 0 to ${width - 1}, and rows from 0 to ${height - 1}.`,
  );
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
  const changes = parameterChanges(DRAIN_PARAMETERS, options);
  const layers = chooseFrom(
    'layer',
    DRAINED_LAYERS,
    options.layers?.split(',') ?? DRAINED_LAYERS.filter((name) => !ON_REQUEST.includes(name)),
  );
  const biomes = biomesFrom(options.biomes);
  const map = await readMapInput(inputs, options);
  const place = options.catchment;
  if (place) checkCell(map.grid, place);
  const folder = openFolder(options, layers, inputs);

  const { names, computeSeconds, warnings, ...facts } = await withBackend(options.backend, (backend) =>
    writeDrainedLayers(backend, {
      map,
      changes: overProject(DRAIN_PARAMETERS, map, changes),
      biomes: biomesOf(map, options.biomes, biomes),
      waterways: map.waterways,
      layers,
      place,
      folder,
    }),
  );
  warn(warnings);
  const report = await finishJob(folder, names, computeSeconds, { ...facts, warnings: [...map.warnings, ...warnings] });

  const { adapter, catchment } = facts;
  const rows = [
    ['Drainage', `${map.grid.width} × ${map.grid.height} cells in ${figure(computeSeconds, 3)} s on ${adapter}`],
  ];
  rows.push(...countRows(facts));
  if (catchment) rows.push(...catchmentRows(catchment));
  print(options.json, report, [...rows, ['Files', report.files.join(', ')]]);
}

export function addDrain(program: Command): void {
  const command = program.command('drain <input...>').description('find a heightmap’s rivers, lakes and basins');
  addJobOptions(command, DRAINED_LAYERS)
    .option(...BIOMES_OPTION)
    .option('--catchment <column,row>', 'also write the land that drains through the stream at this cell', parseCell)
    .addHelpText('after', parameterHelp(DRAIN_PARAMETERS))
    .addHelpText('after', '\nExample:\n  thalweg drain valley.tif --out drained --set riverAreaM2=1e6')
    .action(runDrain);
}
