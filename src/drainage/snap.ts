/** Moves a chosen place onto the stream or the lake that was meant. */

import type { Field } from '../compute/field.ts';
import { InputError } from '../core/errors.ts';
import { type CellPoint, cellAreaM2, grownRect, type Rect } from '../core/grid.ts';
import type { Network } from './network.ts';
import { type DrainageParameters, riverDischarge } from './parameters.ts';
import { Neighbours, NO_GROUND, SEA, SUBMERGED } from './routes.ts';

export const DEFAULT_SNAP_CELLS = 2;
export const MAX_SNAP_CELLS = 256;
/** A pool that reaches this far beyond the search is a lake, whatever its area. */
const POOL_REACH = 64;
/** A stream carries this many times the median flow around it. On an even hillside, all cells carry much the same. */
const STREAM_CONTRAST = 3;

/** The routes and flows around a place. Its indices count within `rect`. */
class FlowWindow {
  private readonly lattice: Neighbours;
  /** For each cell under water that has been looked at, its pool. */
  private readonly pools = new Map<number, { isLake: boolean; onStream: boolean; flow: number }>();

  constructor(
    readonly rect: Rect,
    readonly routes: Uint32Array,
    private readonly flows: Float32Array,
    private readonly least: { readonly riverFlow: number; readonly lakeCells: number },
  ) {
    this.lattice = new Neighbours(rect, false);
  }

  /** A pool has the flow of its exit. */
  flowAt(cell: number): number {
    return this.routes[cell] & SUBMERGED ? this.poolAt(cell).flow : this.flows[cell];
  }

  isLake(cell: number): boolean {
    return (this.routes[cell] & SUBMERGED) !== 0 && this.poolAt(cell).isLake;
  }

  /** A puddle is on a stream if one runs into it. */
  onStream(cell: number): boolean {
    if (this.routes[cell] & SUBMERGED) return this.poolAt(cell).onStream;
    const around = this.neighbours(cell).map((other) => this.flows[other]);
    const median = around.sort((a, b) => a - b)[around.length >> 1];
    return this.flows[cell] >= Math.max(this.least.riverFlow, STREAM_CONTRAST * median);
  }

  private neighbours(cell: number): number[] {
    return [0, 1, 2, 3, 4, 5, 6, 7].map((k) => this.lattice.neighbour(cell, k)).filter((other) => other >= 0);
  }

  private poolAt(start: number): { isLake: boolean; onStream: boolean; flow: number } {
    const { pools, routes, lattice } = this;
    const known = pools.get(start);
    if (known) return known;
    const pool = { isLake: false, onStream: false, flow: 0 };
    const cells = [start];
    pools.set(start, pool);
    for (const cell of cells) {
      const around = this.neighbours(cell);
      pool.flow = Math.max(pool.flow, this.flows[cell]);
      pool.isLake ||= cells.length >= this.least.lakeCells || (around.length < 8 && cells.length > POOL_REACH);
      for (const other of around) {
        if (!(routes[other] & SUBMERGED)) {
          pool.onStream ||= lattice.receiver(other, routes[other]) === cell && this.onStream(other);
        } else if (!pools.has(other)) {
          pools.set(other, pool);
          cells.push(other);
        }
      }
    }
    return pool;
  }
}

/**
 * A place on a stream or a lake stays. Any other moves to the nearest lake, or cell with at least half of the largest
 * flow in reach, so that it does not slide downstream.
 */
export async function snap(
  network: Network,
  discharge: Field<'r32float'>,
  parameters: DrainageParameters,
  [x, y]: CellPoint,
  reachCells: number,
): Promise<{ at: CellPoint; inLake: boolean }> {
  const { grid, fields, scheduler } = network;
  const reach = Math.floor(reachCells);
  const rect = grownRect(grid, { x, y, width: 1, height: 1 }, reach + POOL_REACH);
  const near = new FlowWindow(
    rect,
    await scheduler.backend.read(fields.routes, rect),
    await scheduler.backend.read(discharge, rect),
    { riverFlow: riverDischarge(parameters), lakeCells: parameters.lakeAreaM2 / cellAreaM2(grid) },
  );
  const square = grownRect(grid, { x, y, width: 1, height: 1 }, reach);
  const candidates = Array.from({ length: square.width * square.height }, (_, i) => {
    const at: CellPoint = [square.x + (i % square.width), square.y + Math.floor(i / square.width)];
    return { at, cell: (at[1] - rect.y) * rect.width + at[0] - rect.x, distance: Math.hypot(at[0] - x, at[1] - y) };
  })
    .filter(({ cell, distance }) => distance <= reachCells && !(near.routes[cell] & (SEA | NO_GROUND)))
    .sort((a, b) => a.distance - b.distance || near.flowAt(b.cell) - near.flowAt(a.cell));
  const [nearest] = candidates;
  if (!nearest) {
    throw new InputError(`Column ${x}, row ${y} has no catchment: it is sea or a void. Choose a place on land.`);
  }
  const largest = candidates.reduce((most, { cell }) => Math.max(most, near.flowAt(cell)), 0);
  const stays = nearest.distance === 0 && near.onStream(nearest.cell);
  const { at, cell } =
    (!stays && candidates.find(({ cell }) => near.isLake(cell) || near.flowAt(cell) >= largest / 2)) || nearest;
  return { at, inLake: near.isLake(cell) };
}
