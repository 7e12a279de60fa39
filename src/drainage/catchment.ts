/** The land that drains through a chosen place. */
import type { Backend } from '../compute/backend.ts';
import { type Field, FLOATS, UINTS } from '../compute/field.ts';
import { call, definePass, eachCell } from '../compute/pass.ts';
import { InputError } from '../core/errors.ts';
import { type CellPoint, cellAreaM2, type Rect, type Size } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import type { Network } from './network.ts';
import type { DrainageParameters } from './parameters.ts';
import { directionOf, EXIT, OUTLET, POOL, ROWS, STEP_X, STEP_Y, SUBMERGED } from './routes.ts';
import { MAX_SNAP_CELLS, snap } from './snap.ts';

export interface Catchment {
  /** The cell that it drains through: on the stream that was chosen, or at the outlet of the lake. */
  readonly mouth: CellPoint;
  readonly areaM2: number;
  readonly dischargeM3PerS: number;
  /** Set when the place is on a lake. */
  readonly lake?: {
    readonly levelM: number;
    readonly areaM2: number;
    readonly volumeM3: number;
    readonly closed: boolean;
  };
}

/** Areas are counted in these parts of the central cell's, and volumes in that times a metre. */
const PARTS = 2 ** 16;
/** A walk to a lake's outlet reads the routes this far around it at a time. */
const WALK_WINDOW = 128;
const GAUGE_COUNTERS = ['area', 'lakeArea', 'lakeVolume'] as const;

/** Measures the cells with one label, and those of them that are under water at one level. */
export const measureCatchment = definePass({
  name: 'drainage/gauge',
  constants: { SUBMERGED },
  fields: {
    basins: ['read', UINTS],
    routes: ['read', UINTS],
    surface: ['read', FLOATS],
    filled: ['read', FLOATS],
    rows: ['read', ROWS],
  },
  uniforms: { label: 'u32', levelM: 'f32', partsPerM2: 'f32' },
  counters: GAUGE_COUNTERS,
  rowsPerThread: 32,
  // A float that differs in its last bits may round to the next part.
  tolerance: 1,
  twin({ basins, routes, surface, filled, rows, p, count, width, rect }) {
    eachCell(rect, width, (index, _, y) => {
      if (basins[index] !== p.label) return;
      const area = rows[4 * y + 3] * p.partsPerM2;
      count.area(Math.round(area));
      if (filled[index] !== p.levelM || !(routes[index] & SUBMERGED)) return;
      count.lakeArea(Math.round(area));
      count.lakeVolume(Math.round(area * (p.levelM - surface[index])));
    });
  },
});

function around({ grid }: { readonly grid: Size }, [x, y]: CellPoint, reach: number): Rect {
  const [left, top] = [Math.max(x - reach, 0), Math.max(y - reach, 0)];
  const [right, bottom] = [Math.min(x + reach + 1, grid.width), Math.min(y + reach + 1, grid.height)];
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** Follows the routes, or the marks of the drainage textures, for as long as they stay in a lake. */
export async function leaveLake(
  backend: Backend,
  field: Field<'r32uint'>,
  start: CellPoint,
): Promise<{ mouth: CellPoint; route: number }> {
  const { width } = field;
  for (let [x, y] = start; ; ) {
    const rect = around({ grid: field }, [x, y], WALK_WINDOW);
    const routes = await backend.read(field, rect);
    while (x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height) {
      const route = routes[(y - rect.y) * rect.width + x - rect.x];
      if (!(route & SUBMERGED) || route & (EXIT | OUTLET)) return { mouth: [x, y], route };
      x = (x + STEP_X[directionOf(route)] + width) % width;
      y += STEP_Y[directionOf(route)];
    }
  }
}

/** `basins` holds `label` in the catchment, and belongs to the network's scope. */
export interface FoundCatchment {
  readonly catchment: Catchment;
  readonly basins: Field<'r32uint'>;
  readonly label: number;
}

export async function findCatchment(
  {
    network,
    discharge,
    parameters,
  }: { network: Network; discharge: Field<'r32float'>; parameters: DrainageParameters },
  place: CellPoint,
  snapCells: number,
): Promise<FoundCatchment> {
  const { grid, scope, scheduler } = network;
  const [x, y] = place.map(Math.round);
  if (!(x >= 0 && y >= 0 && x < grid.width && y < grid.height)) {
    throw new InputError(
      `Column ${place[0]}, row ${place[1]} is off the map: columns run from 0 to ${grid.width - 1}, and rows from 0 to ${grid.height - 1}.`,
    );
  }
  const reach = clamp(snapCells || 0, 0, MAX_SNAP_CELLS);
  const { at, inLake } = await snap(network, discharge, parameters, [x, y], reach);
  const exact = reach === 0 && !inLake;
  const { mouth, route } = exact
    ? { mouth: at, route: 0 }
    : await leaveLake(scheduler.backend, network.fields.routes, at);
  const atMouth = async (field: Field<'r32float'>): Promise<number> =>
    (await scheduler.backend.read(field, around(network, mouth, 0)))[0];

  const label = mouth[1] * grid.width + mouth[0] + 1;
  const basins = await network.label(label - 1);
  const p = { label, levelM: await atMouth(network.fields.filled), partsPerM2: PARTS / cellAreaM2(grid) };
  const counterSet = scope.own(scheduler.backend.createCounterSet(GAUGE_COUNTERS));
  await network.run(call(measureCatchment, { fields: { ...network.fields, basins }, p, counterSet }));
  const counts = await counterSet.read();
  scope.free(counterSet);

  const [areaM2, lakeAreaM2, volumeM3] = GAUGE_COUNTERS.map(
    (name) => (Number(counts[name]) / PARTS) * cellAreaM2(grid),
  );
  const closed = (route & POOL) !== 0;
  const lake = route & SUBMERGED ? { levelM: p.levelM, areaM2: lakeAreaM2, volumeM3, closed } : undefined;
  const dischargeM3PerS = closed ? 0 : Math.max(await atMouth(discharge), 0);
  return { catchment: { mouth, areaM2, dischargeM3PerS, lake }, basins, label };
}
