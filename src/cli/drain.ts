import { type Command, InvalidArgumentError } from 'commander';
import type { Backend } from '../core/backend.ts';
import { InputError } from '../core/errors.ts';
import type { Grid, Point } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { accumulate } from '../drainage/accumulate.ts';
import { type Catchment, gauge } from '../drainage/catchment.ts';
import { discharge } from '../drainage/discharge.ts';
import { DRAIN_PARAMETERS, DRAINAGE_LAYERS, drain } from '../drainage/drainage.ts';
import { label } from '../drainage/label.ts';
import type { DrainageParameters } from '../drainage/parameters.ts';
import { route } from '../drainage/route.ts';
import { runoff } from '../drainage/runoff.ts';
import { vectorFrame, writeLakesGeoJson, writeRiversGeoJson } from '../formats/geojson.ts';
import { writeGeoTiff } from '../formats/geotiff-write.ts';
import { withBackend } from './backend.ts';
import { readInput } from './input.ts';
import { addJobOptions, finishJob, type MapJobOptions, parameterChanges, parameterHelp } from './job.ts';
import { chooseFrom } from './options.ts';
import { OutputFolder } from './output.ts';
import { figure, print, progress, warn } from './report.ts';

const LAYERS = [...DRAINAGE_LAYERS, 'rivers', 'lakes'] as const;

interface DrainCommandOptions extends MapJobOptions {
  readonly catchment?: Point;
}

interface Request {
  readonly map: Heightmap;
  readonly changes: Partial<DrainageParameters>;
  readonly layers: readonly (typeof LAYERS)[number][];
  readonly place?: Point;
  readonly folder: OutputFolder;
}

interface Outcome {
  readonly names: string[];
  readonly computeSeconds: number;
  readonly warnings: readonly string[];
  readonly adapter: string;
  readonly peakGpuBytes: number;
  readonly parameters: DrainageParameters;
  readonly counts?: { readonly reaches: number; readonly lakes: number; readonly closedLakes: number };
  readonly catchment?: Catchment;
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

/** Each layer is written before the next is read, so that only one is in memory. */
async function writeLayers(backend: Backend, { map, changes, layers, place, folder }: Request): Promise<Outcome> {
  const { grid } = map;
  for (const pass of [route, runoff, discharge, accumulate, label, ...(place ? [gauge] : [])]) {
    await backend.prepare(pass);
  }
  let computeSeconds = 0;
  const timed = async <T>(work: () => Promise<T>): Promise<T> => {
    const start = performance.now();
    const result = await work();
    await backend.finish();
    computeSeconds += (performance.now() - start) / 1000;
    return result;
  };
  const names: string[] = [];
  const add = (name: string, bytes: Uint8Array): Promise<void> => {
    names.push(name);
    return folder.add(name, bytes);
  };

  const options = { parameters: changes, sliceMs: 100, onProgress: progress('Drainage') };
  const drainage = await timed(() => drain(backend, map, options));
  let catchment: Catchment | undefined;
  if (place) {
    const { inside, ...measures } = await timed(() => drainage.catchment(place));
    catchment = measures;
    await add('catchment.tif', await writeGeoTiff(grid, inside));
  }
  for (const layer of DRAINAGE_LAYERS.filter((name) => layers.includes(name))) {
    const values = await timed(() => drainage.read(layer));
    await add(`${layer}.tif`, await writeGeoTiff(grid, values[layer]));
  }
  let vectors: Pick<Outcome, 'counts' | 'warnings'> = { warnings: [] };
  if (layers.includes('rivers') || layers.includes('lakes')) {
    const { rivers, lakes } = await timed(() => drainage.features());
    const frame = await vectorFrame(grid);
    if (layers.includes('rivers')) await add('rivers.geojson', writeRiversGeoJson(frame, rivers));
    if (layers.includes('lakes')) await add('lakes.geojson', writeLakesGeoJson(frame, lakes));
    const closedLakes = lakes.filter(({ closed }) => closed).length;
    vectors = { counts: { reaches: rivers.length, lakes: lakes.length, closedLakes }, warnings: frame.warnings };
  }
  drainage.destroy();
  const { adapter, peakGpuBytes } = backend;
  return { names, computeSeconds, adapter, peakGpuBytes, parameters: drainage.parameters, catchment, ...vectors };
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

async function runDrain(input: string, options: DrainCommandOptions): Promise<void> {
  const changes = parameterChanges(DRAIN_PARAMETERS, options);
  const layers = chooseFrom('layer', LAYERS, options.layers?.split(','));
  const map = await readInput(input, options);
  const place = options.catchment;
  if (place) checkCell(map.grid, place);
  const folder = new OutputFolder(options.out);

  const { names, computeSeconds, warnings, ...facts } = await withBackend(options.backend, (backend) =>
    writeLayers(backend, { map, changes, layers, place, folder }),
  );
  warn(warnings);
  const report = await finishJob(folder, names, computeSeconds, { ...facts, warnings: [...map.warnings, ...warnings] });

  const { adapter, counts, catchment } = facts;
  const rows = [
    ['Drainage', `${map.grid.width} × ${map.grid.height} cells in ${figure(computeSeconds, 3)} s on ${adapter}`],
  ];
  if (counts) {
    rows.push(
      ['River reaches', `${counts.reaches}`],
      ['Lakes', `${counts.lakes}, ${counts.closedLakes} of them closed`],
    );
  }
  if (catchment) rows.push(...catchmentRows(catchment));
  print(options.json, report, [...rows, ['Files', report.files.join(', ')]]);
}

export function addDrain(program: Command): void {
  const command = program.command('drain <input>').description('find a heightmap’s rivers, lakes and basins');
  addJobOptions(command, LAYERS)
    .option('--catchment <column,row>', 'also write the land that drains through the stream at this cell', parseCell)
    .addHelpText('after', parameterHelp(DRAIN_PARAMETERS))
    .addHelpText('after', '\nExample:\n  thalweg drain valley.tif --out drained --set riverAreaM2=1e6')
    .action(runDrain);
}
