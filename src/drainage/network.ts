/** The fields of a drainage network, and the passes that work on it. Drainage and Ages both build on this. */

import type { Backend } from '../compute/backend.ts';
import type { Checks } from '../compute/checks.ts';
import { type CounterSet, type Field, FLOATS, UINTS } from '../compute/field.ts';
import { type Call, call, type UniformValues } from '../compute/pass.ts';
import type { RunOptions, Scheduler } from '../compute/scheduler.ts';
import type { Scope } from '../compute/scope.ts';
import type { Grid } from '../core/grid.ts';
import { cellAtShare, cellsOfRim, type Inflow } from '../core/surroundings.ts';
import type { Boundary } from '../domain/map-parameters.ts';
import { accumulate } from './accumulate.ts';
import { discharge } from './discharge.ts';
import { labelBasins } from './label-basins.ts';
import { route } from './route.ts';
import type { RouteUniforms } from './route-bindings.ts';
import { ROWS, rowMetrics, VOID_HEIGHT } from './routes.ts';
import { runoff } from './runoff.ts';
import { holdRim } from './surface.ts';

export interface RainAndEvaporation extends Omit<UniformValues<typeof runoff.uniforms>, 'landEvaporation'> {
  /** By default, all rain on land runs off. */
  readonly landEvaporation?: number;
  readonly rainfall: Field<'r32float'>;
  /** What a river that enters a region adds. By default, its discharge. */
  inflow?(river: Inflow): number;
}

export function routeUniforms(boundary: Boundary, jitter = 0, seed = 0): UniformValues<RouteUniforms> {
  const { edges, sea, seaLevelM } = boundary;
  return {
    wrap: Number(edges === 'wrapped'),
    openEdges: Number(edges === 'open'),
    seaLevelM: sea ? seaLevelM : VOID_HEIGHT,
    jitter,
    seed,
    onlyOutlet: -1,
  };
}

export async function createRows(backend: Backend, scope: Scope, grid: Grid): Promise<Field<'rgba32float'>> {
  const rows = await scope.field(ROWS);
  await backend.write(rows, rowMetrics(grid));
  return rows;
}

export interface NetworkFields {
  readonly surface: Field<'r32float'>;
  readonly rows: Field<'rgba32float'>;
  readonly filled: Field<'r32float'>;
  readonly routes: Field<'r32uint'>;
}

/** Its scope owns its fields and all that it makes. */
export class Network {
  private constructor(
    readonly scheduler: Scheduler,
    readonly scope: Scope,
    readonly grid: Grid,
    readonly fields: NetworkFields,
    readonly p: UniformValues<RouteUniforms>,
    /** Stops its passes. */
    public signal?: AbortSignal,
  ) {}

  /** Fills and routes `surface`, which `scope` must own. */
  static async route(
    scheduler: Scheduler,
    scope: Scope,
    grid: Grid,
    surface: Field<'r32float'>,
    p: UniformValues<RouteUniforms>,
    options: RunOptions = {},
  ): Promise<Network> {
    const { signal, checks } = options;
    const rows = await createRows(scheduler.backend, scope, grid);
    const fields = { surface, rows, filled: await scope.field(FLOATS), routes: await scope.field(UINTS) };
    const network = new Network(scheduler, scope, grid, fields, p, signal);
    for (const rim of (p.openEdges && grid.surroundings?.rims) || [])
      await network.run(call(holdRim, { fields, p: { levelM: rim.levelM }, rect: cellsOfRim(grid, rim) }));
    await network.run(call(route, { fields, p }), checks);
    return network;
  }

  run(work: Call, checks?: Checks): Promise<void> {
    return this.scheduler.run(work, { signal: this.signal, pool: this.scope.pool, checks });
  }

  /** The cells that drain through each cell. */
  async accumulate(checks?: Checks): Promise<Field<'r32uint'>> {
    const accumulation = await this.scope.field(UINTS);
    await this.run(call(accumulate, { fields: { ...this.fields, accumulation }, p: this.p }), checks);
    return accumulation;
  }

  async runoff(weather: RainAndEvaporation): Promise<Field<'r32float'>> {
    const { rainfall, inflow = (river) => river.dischargeM3PerS, ...p } = weather;
    const fields = { ...this.fields, rainfall, runoff: await this.scope.field(FLOATS) };
    await this.run(call(runoff, { fields, p: { landEvaporation: 0, ...p } }));
    const entering = new Map<string, number>();
    for (const river of this.grid.surroundings?.inflows ?? []) {
      // It takes the place of one cell's own rain, just within the rim.
      const [x, y] = cellAtShare(this.grid, river.at, 1);
      const sum = (entering.get(`${x} ${y}`) ?? 0) + inflow(river);
      entering.set(`${x} ${y}`, sum);
      await this.scheduler.backend.write(fields.runoff, Float32Array.of(sum), { x, y, width: 1, height: 1 });
    }
    return fields.runoff;
  }

  async discharge(
    weather: RainAndEvaporation,
    checks?: Checks,
    counterSet?: CounterSet<'closedLakes'>,
  ): Promise<Field<'r32float'>> {
    const fields = { ...this.fields, discharge: await this.runoff(weather) };
    await this.run(call(discharge, { fields, p: this.p, counterSet }), checks);
    return fields.discharge;
  }

  /** Each cell's outlet. The cell with the index `extraOutlet` counts as one too. */
  async label(extraOutlet = -1): Promise<Field<'r32uint'>> {
    const basins = await this.scope.field(UINTS);
    await this.run(call(labelBasins, { fields: { ...this.fields, basins }, p: { ...this.p, extraOutlet } }));
    return basins;
  }
}
