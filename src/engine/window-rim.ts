/** Works out from the whole map's drainage what flows into Storm's window, and where water leaves it. */

import { readCells } from '../compute/cell-list.ts';
import { eachCell } from '../compute/pass.ts';
import type { Scheduler } from '../compute/scheduler.ts';
import { scoped } from '../compute/scope.ts';
import { cellAreaM2, covers, grownRect, type Rect } from '../core/grid.ts';
import { MAX_HEIGHT_M } from '../core/heightmap.ts';
import { emptyCell, GROUND_UNITS_PER_M, loadCell, WATER_UNITS_PER_M } from '../domain/cells.ts';
import { Network, routeUniforms } from '../drainage/network.ts';
import { readSnapshot } from '../drainage/read-snapshot.ts';
import { hasTrueDischarge, Neighbours, OUTLET, SUBMERGED } from '../drainage/routes.ts';
import { copySurface } from '../drainage/surface.ts';
import { sidesOf } from '../processes/storm/rim.ts';
import type { MapContext } from './context.ts';
import { rainfallOn } from './routing.ts';
import { type MapState, makeRoom } from './state.ts';

/** A river enters over this many cells of the rim for each root of a cell that it drains, about as wide as it would run. */
const WIDTH_PER_ROOT_CELL = 1 / 12;

interface RimCell {
  readonly route: number;
  readonly levelM: number;
  /** The cells whose rain passes through it. */
  readonly flow: number;
  /** What comes to it from outside the window. */
  inflow: number;
  /** Whether it drains out of the window. */
  leaves: boolean;
  /** The exit of the lake over it. */
  readonly lake?: number;
}

/** Each side's cells, in order. */
async function readRim(
  map: MapContext,
  scheduler: Scheduler,
  window: Rect,
  inside: (cell: number) => boolean,
): Promise<RimCell[][]> {
  const { state, queue } = map;
  const { backend, grid } = state;
  return scoped(backend, grid, async (scope) => {
    const { surface, parameters, texels } = await queue.betweenSteps(async () => {
      makeRoom(state);
      return {
        ...state,
        texels: state.painting.texels,
        surface: await copySurface(map.scheduler, scope, state.fields.cells),
      };
    });
    const network = await Network.route(scheduler, scope, grid, surface, routeUniforms(parameters), {
      signal: queue.signal,
    });
    const { field: rainfall } = await rainfallOn(scheduler, scope, surface, {
      grid,
      texels,
      parameters: { ...parameters, climate: false },
    });
    const cellFlow = (Math.max(parameters.rainMmPerHour, 1) / 3.6e6) * cellAreaM2(grid);
    const discharge = await network.discharge({
      rain: 1 / cellAreaM2(grid),
      evaporation: 0,
      rainfall,
      inflow: ({ dischargeM3PerS }) => dischargeM3PerS / cellFlow,
    });
    const lakes = await readSnapshot(network, discharge, parameters, { lakesOnly: true });

    const sides = sidesOf(grid, window);
    const near = new Map<number, number>();
    for (const side of sides)
      eachCell(grownRect(grid, side, 1), grid.width, (cell) => near.set(cell, near.get(cell) ?? near.size));
    const fields = [network.fields.routes, network.fields.filled, discharge];
    const [[routes, levels, flows]] = await readCells(scheduler, [{ cells: Uint32Array.from(near.keys()), fields }]);
    const lattice = new Neighbours(grid, network.p.wrap);
    const exits = new Map<number, number>();
    const exitOf = (start: number): number => {
      const way = [start];
      for (let cell = start; !exits.has(cell) && !hasTrueDischarge(lakes.routes[cell]); way.push(cell))
        cell = lattice.receiver(cell, lakes.routes[cell]);
      const exit = exits.get(way[way.length - 1]) ?? way[way.length - 1];
      for (const cell of way) exits.set(cell, exit);
      return exit;
    };
    return sides.map((side) => {
      const cells: RimCell[] = [];
      eachCell(side, grid.width, (cell) => {
        const own = near.get(cell) as number;
        const route = routes[own];
        let inflow = 0;
        lattice.eachDonor(cell, route, (donor) => {
          if (!inside(donor)) inflow += flows[near.get(donor) ?? -1] ?? 0;
        });
        const leaves = (route & OUTLET) !== 0 || !inside(lattice.receiver(cell, route));
        cells.push({
          route,
          levelM: levels[own],
          flow: flows[own],
          inflow,
          leaves,
          lake: route & SUBMERGED ? exitOf(cell) : undefined,
        });
      });
      return cells;
    });
  });
}

/** A lake takes its inflow evenly. It overflows at the rim only if its exit is outside, and else keeps all that it gets. */
function levelLakes(cells: readonly RimCell[], inside: (cell: number) => boolean): void {
  const lakes = new Map<number, RimCell[]>();
  for (const cell of cells)
    if (cell.lake !== undefined && !lakes.get(cell.lake)?.push(cell)) lakes.set(cell.lake, [cell]);
  for (const [exit, own] of lakes) {
    const leaves = !inside(exit) || own.some((cell) => cell.leaves && hasTrueDischarge(cell.route));
    const net = own.reduce((sum, cell) => sum + cell.inflow - (cell.leaves && !leaves ? cell.flow : 0), 0);
    for (const cell of own) Object.assign(cell, { leaves, inflow: Math.max(net, 0) / own.length });
  }
}

/** The inflows of one side, with each river's shared among the cells around it that let no water out. */
function spreadRivers(side: readonly RimCell[]): Float64Array {
  const inflows = new Float64Array(side.length);
  for (const [index, { inflow, leaves, lake }] of side.entries()) {
    const reach = lake !== undefined || leaves ? 0 : Math.floor((WIDTH_PER_ROOT_CELL * Math.sqrt(inflow)) / 2);
    // It keeps to its own valley: as far as the rim rises away from it.
    let [first, last] = [index, index];
    const joins = (next: number, from: number): boolean =>
      Math.abs(next - index) <= reach && side[next]?.leaves === false && side[next].levelM >= side[from].levelM;
    while (joins(first - 1, first)) first--;
    while (joins(last + 1, last)) last++;
    for (let own = first; own <= last; own++) inflows[own] += inflow / (last - first + 1);
  }
  return inflows;
}

/** In metres, along each side. A lake that overflows stands above its sill, and is kept so. */
async function waterSurfaces({ backend, grid, fields }: MapState, window: Rect): Promise<number[][]> {
  const sides = await backend.readAll(sidesOf(grid, window).map((rect) => ({ field: fields.cells, rect })));
  return sides.map((cells) =>
    Array.from({ length: cells.length / 4 }, (_, index) => {
      const { ground, water } = loadCell(cells, index, emptyCell());
      return ground / GROUND_UNITS_PER_M + water / WATER_UNITS_PER_M;
    }),
  );
}

/** The texels of `RIM`. It must be called as large work. */
export async function rimTable(map: MapContext, scheduler: Scheduler, window: Rect): Promise<Float32Array> {
  const { width, height } = map.state.grid;
  const inside = (cell: number): boolean =>
    covers(window, { x: cell % width, y: Math.floor(cell / width), width: 1, height: 1 });
  const sides = await readRim(map, scheduler, window, inside);
  const surfaces = await map.queue.betweenSteps(() => waterSurfaces(map.state, window));
  levelLakes(sides.flat(), inside);
  const table = new Float32Array(16 * Math.max(width, height));
  for (const [row, side] of sides.entries()) {
    const inflows = spreadRivers(side);
    for (const [index, { leaves, lake, levelM }] of side.entries())
      table.set(
        [inflows[index], Number(leaves), lake === undefined ? -MAX_HEIGHT_M : Math.max(levelM, surfaces[row][index])],
        4 * (row * Math.max(width, height) + index),
      );
  }
  return table;
}
