/** The places whose catchments `drain` finds, and the files of those. */

import { existsSync } from 'node:fs';
import { type Command, InvalidArgumentError } from 'commander';
import type { HeightmapSource } from '../api/exports.ts';
import { type CatchmentFeature, vectorFrame, writeCatchmentsGeoJson } from '../api/formats.ts';
import { type Catchment, writeGeoTiff } from '../api/index.ts';
import { MAX_SNAP_CELLS } from '../api/maps.ts';
import { InputError } from '../core/errors.ts';
import { type CellPoint, type Grid, georeferenceOf, meanCellSizeM } from '../core/grid.ts';
import { parseNumber } from './options.ts';
import type { OutputFolder } from './output.ts';
import { figure } from './report.ts';

const OUTLINES = 'catchments.geojson';

export interface Outlets {
  /** `asked` is the option as it was typed. One with a `mask` also gets a raster of that name. */
  readonly places: readonly { readonly asked: string; readonly place: CellPoint; readonly mask?: string }[];
  readonly snapCells?: number;
  /** Whether they go into catchments.geojson. */
  readonly outlined: boolean;
}

export interface OutletOptions {
  readonly catchment?: readonly CellPoint[];
  readonly outlet?: readonly CellPoint[];
  readonly snap?: number;
}

function addCell(text: string, earlier: readonly CellPoint[] = []): CellPoint[] {
  const match = /^\s*(\d+)\s*,\s*(\d+)\s*$/.exec(text);
  if (match) return [...earlier, [Number(match[1]), Number(match[2])]];
  throw new InvalidArgumentError('It must be COLUMN,ROW, counted from 0 at the north-west corner, such as 120,45.');
}

function addPosition(text: string, earlier: readonly CellPoint[] = []): CellPoint[] {
  const [x, y, ...more] = text.split(',').map((part) => (part.trim() === '' ? NaN : Number(part)));
  if (more.length === 0 && Number.isFinite(x + y)) return [...earlier, [x, y]];
  throw new InvalidArgumentError(
    'It must be X,Y in the map’s own coordinates, with decimal points, such as 376400.5,3792800.',
  );
}

export function addOutletOptions(command: Command): Command {
  return command
    .option('--outlet <x,y>', 'outline the land that drains through this place; may be repeated', addPosition)
    .option('--catchment <column,row>', 'the same for a cell, with a mask of that land; may be repeated', addCell)
    .option('--snap <m>', 'how far a place may move to reach a stream; may be 0 (default: two cells)', parseNumber);
}

function checkedCell({ width, height }: Grid, [column, row]: CellPoint): CellPoint {
  if (column < width && row < height) return [column, row];
  throw new InputError(
    `--catchment ${column},${row} is off the map: columns run from 0 to ${width - 1}, and rows from 0 to ${height - 1}.`,
  );
}

/** The cell that holds a position. One on the map's outer edge is in the cell inside it. */
function cellAt(grid: Grid, [x, y]: CellPoint): CellPoint {
  const { origin, step, frame } = georeferenceOf(grid);
  const east = frame === 'degrees' ? (((x - origin[0]) % 360) + 360) % 360 : x - origin[0];
  const [column, row] = [east / step[0], (origin[1] - y) / step[1]];
  if (column >= 0 && column <= grid.width && row >= 0 && row <= grid.height) {
    return [Math.min(Math.floor(column), grid.width - 1), Math.min(Math.floor(row), grid.height - 1)];
  }
  const span = (from: number, to: number): string => [from, to].map((end) => Number(end.toPrecision(10))).join(' to ');
  throw new InputError(
    `--outlet ${x},${y} is off the map, whose x runs from ${span(origin[0], origin[0] + grid.width * step[0])} and y from ${span(origin[1] - grid.height * step[1], origin[1])}. Give it in the map’s own coordinates, x first.`,
  );
}

/** Checked before the work starts, which on a large map is long. */
export function outletsOn(grid: Grid, { catchment = [], outlet = [], snap }: OutletOptions): Outlets | undefined {
  const places = [
    ...outlet.map((position) => ({ asked: `--outlet ${position}`, place: cellAt(grid, position) })),
    ...catchment.map((cell, index) => ({
      asked: `--catchment ${cell}`,
      place: checkedCell(grid, cell),
      mask: index === 0 ? 'catchment.tif' : `catchment-${index + 1}.tif`,
    })),
  ];
  if (places.length === 0) {
    if (snap !== undefined) throw new InputError('--snap moves an outlet. Give one with --outlet or --catchment.');
    return undefined;
  }
  const cellM = meanCellSizeM(grid);
  if (snap !== undefined && !(snap >= 0 && snap <= MAX_SNAP_CELLS * cellM)) {
    throw new InputError(
      `--snap ${snap} is out of range: on this map it must be from 0 to ${figure(MAX_SNAP_CELLS * cellM)} m.`,
    );
  }
  // A distance of a whole number of cells must not fall short by rounding.
  const snapCells = snap === undefined ? undefined : (snap / cellM) * (1 + 1e-9);
  return { places, snapCells, outlined: outlet.length > 0 || places.length > 1 };
}

export async function writeCatchments(
  folder: OutputFolder,
  { grid, withDrainage }: HeightmapSource,
  { places, snapCells, outlined }: Outlets,
): Promise<{ names: string[]; catchments: Catchment[]; warnings: readonly string[] }> {
  const polygons: (CatchmentFeature & Catchment)[] = [];
  const names: string[] = [];
  for (const { asked, place, mask } of places) {
    const { inside, ...polygon } = await withDrainage((drainage) => drainage.catchment(place, snapCells)).catch(
      (error) => {
        throw error instanceof InputError ? new InputError(`${asked}: ${error.message}`) : error;
      },
    );
    polygons.push(polygon);
    if (!mask) continue;
    await folder.add(mask, await writeGeoTiff(grid, inside));
    names.push(mask);
  }
  const catchments = polygons.map(({ outline, ...measures }) => measures);
  // An earlier run's outlines must not stay beside this run's mask.
  if (!outlined && !existsSync(folder.pathOf(OUTLINES))) return { names, catchments, warnings: [] };
  const frame = await vectorFrame(grid);
  await folder.add(OUTLINES, writeCatchmentsGeoJson(frame, polygons));
  return { names: [...names, OUTLINES], catchments, warnings: frame.warnings };
}
