/** Brings to the host only what lies under and beside closed lakes. The pages of an array that are never written take no memory. */
import { readCells, writeCells } from '../compute/cell-list.ts';
import type { Field } from '../compute/field.ts';
import type { Grid } from '../core/grid.ts';
import { eachSliced, TimeSlicer } from '../core/time-slicer.ts';
import type { Network, RainAndEvaporation } from './network.ts';
import type { DrainageParameters } from './parameters.ts';
import { readSnapshot } from './read-snapshot.ts';
import { EXIT, hasTrueDischarge, Neighbours } from './routes.ts';
import type { DrainageSnapshot } from './snapshot.ts';

/** Its arrays are as long as the map, and hold the lakes' cells and their neighbours. */
export interface LakeBedSnapshot {
  readonly grid: Grid;
  readonly parameters: DrainageParameters;
  /** Of the lakes that lose more than they get. */
  readonly exits: readonly number[];
  readonly routes: Uint32Array;
  readonly surface: Float32Array;
  /** The top of any lake, and elsewhere the ground. */
  readonly level: Float32Array;
  /** In m³/s. */
  readonly discharge: Float32Array;
  /** What falls on each cell, in m³/s. */
  readonly rain: Float32Array;
}

/** The cells that closed lakes cover when they are brimful, with their shores, and the level of each then. */
export interface BrimfulLakes {
  readonly cells: Uint32Array;
  readonly level: Float32Array;
}

async function bedsAndShores(
  { grid, parameters, routes }: DrainageSnapshot,
  exits: readonly number[],
): Promise<Uint32Array> {
  const lattice = new Neighbours(grid, parameters.edges === 'wrapped');
  const [listed, cells] = [new Uint8Array(routes.length), new Uint32Array(routes.length)];
  let count = 0;
  const list = (cell: number): void => {
    if (cell < 0 || listed[cell]) return;
    listed[cell] = 1;
    cells[count++] = cell;
  };
  const waiting = [...exits];
  const add = (donor: number): void => {
    if (!hasTrueDischarge(routes[donor])) waiting.push(donor);
  };
  await new TimeSlicer().repeat(() => {
    const cell = waiting.pop();
    if (cell === undefined) return false;
    list(cell);
    for (let k = 0; k < 8; k++) list(lattice.neighbour(cell, k));
    lattice.eachDonor(cell, routes[cell], add);
    return true;
  });
  return cells.slice(0, count);
}

/** It frees `flows`. */
export async function readLakeBeds(
  network: Network,
  flows: Field<'r32float'>,
  weather: RainAndEvaporation,
  parameters: DrainageParameters,
): Promise<{ snapshot: LakeBedSnapshot; brimful: BrimfulLakes }> {
  const { grid, fields, scheduler, scope } = network;
  const lakes = await readSnapshot(network, flows, parameters, { lakesOnly: true });
  const { routes, surface, samples } = lakes;
  const exits = [...samples.cells.filter((cell, i) => samples.discharge[i] < 0 && routes[cell] & EXIT)];
  const cells = await bedsAndShores(lakes, exits);
  const runoff = await network.runoff({ ...weather, evaporation: 0 });
  const [lists] = await readCells(scheduler, [
    { cells, fields: [fields.routes, fields.surface, fields.filled, flows, runoff] },
  ]);
  scope.free(runoff, flows);
  const [level, discharge, rain] = [0, 1, 2].map(() => new Float32Array(routes.length));
  for (const [index, values] of [routes, surface, level, discharge, rain].entries()) {
    await eachSliced(cells.length, (i) => {
      values[cells[i]] = lists[index][i];
    });
  }
  const snapshot = { grid, parameters, exits, routes, surface, level, discharge, rain };
  return { snapshot, brimful: { cells, level: lists[2] as Float32Array } };
}

export async function writeLakeBeds(
  { fields, scheduler }: Network,
  { routes, level }: LakeBedSnapshot,
  cells: Uint32Array,
): Promise<void> {
  const [ownRoutes, levels] = [new Uint32Array(cells.length), new Float32Array(cells.length)];
  await eachSliced(cells.length, (i) => {
    ownRoutes[i] = routes[cells[i]];
    levels[i] = level[cells[i]];
  });
  await writeCells(scheduler, { cells, fields: [fields.routes, fields.filled] }, [ownRoutes, levels]);
}
