import type { Sum } from '../compute/field.ts';
import { cellAreaM2, type Grid } from '../core/grid.ts';
import type { RowAreas } from '../core/row-areas.ts';
import { GROUND_UNITS_PER_M, MAX_DEPTH_M, WATER_UNITS_PER_M } from '../domain/cells.ts';
import { type Flow, type Flows, minus, plus } from '../domain/flows.ts';
import type { MeasureCounter } from './measure.ts';

/** Where all water and ground came from and went, in m³. Each flow is counted in the pass that causes it. */
export interface Ledger {
  readonly water: {
    /** On the map at the start. */
    readonly initial: number;
    readonly rain: number;
    /** Poured by the Rain brush and by springs. */
    readonly brushed: number;
    /** Added to fill the rivers and lakes. */
    readonly flooded: number;
    /** Ages dries all standing water, which counts here too. */
    readonly evaporated: number;
    /** Over open edges and into voids. */
    readonly left: number;
    readonly toSea: number;
    readonly standing: number;
    /** Never added, because the water there was at the depth limit. */
    readonly refused: number;
    /** Undo turns the ledger back too. This is what it could not take back, of a stroke made in the middle of a step. */
    readonly undone: number;
  };
  readonly ground: {
    /** Measured from a height of zero, like `standing`, so it may be negative. */
    readonly initial: number;
    /** Added and taken by brushes. */
    readonly raised: number;
    readonly lowered: number;
    /** Taken and added in shaping rivers and shores. */
    readonly carved: number;
    readonly built: number;
    /** By Ages, less any subsidence. */
    readonly uplifted: number;
    /** Cut and laid down by the rivers of Ages. They move ground within the map, so they are no part of the balance. */
    readonly incised: number;
    readonly deposited: number;
    /** Carried over open edges and into voids, and by Ages also out to sea. */
    readonly left: number;
    /** Undo turns the ledger back too. This is what it could not take back, of a stroke made in the middle of a step. */
    readonly undone: number;
    readonly suspended: number;
    readonly standing: number;
  };
  /** What is on the map less what the flows say should be. It is found in integers, and is 0 unless there is a fault. */
  readonly drift: { readonly water: number; readonly ground: number };
}

export type Stock = Record<MeasureCounter, Sum>;

/** Sums depths on the host, as a counter set does in a pass. */
export class RowSum {
  private units = 0;
  private volume = 0;

  constructor(private readonly areas: RowAreas) {}

  get sum(): Sum {
    return { units: BigInt(this.units), volume: BigInt(Math.round(this.volume)) };
  }

  add(row: number, units: number): void {
    this.units += units;
    this.volume += units * (this.areas?.[row] ?? 1);
  }
}

/** With what is suspended. */
export function groundIn({ groundAbove, groundBelow, sediment }: Stock): Sum {
  return plus(minus(groundAbove, groundBelow), sediment);
}

export function balance(grid: Grid, flows: Flows, now: Stock): Ledger {
  const waterM3 = (units: bigint): number => (Number(units) / WATER_UNITS_PER_M) * cellAreaM2(grid);
  const groundM3 = (units: bigint): number => (Number(units) / GROUND_UNITS_PER_M) * cellAreaM2(grid);
  const water = (name: Flow): number => waterM3(flows[name].volume);
  const ground = (name: Flow): number => groundM3(flows[name].volume);
  const total = (...names: Flow[]): bigint => names.reduce((sum, name) => sum + flows[name].units, 0n);
  const expectedWater =
    total('waterInitial', 'rain', 'brushed', 'flooded', 'waterUndone', 'waterResized') -
    total('evaporated', 'waterLeft', 'toSea');
  const expectedGround =
    total('groundInitial', 'raised', 'built', 'uplifted', 'groundUndone', 'groundResized') -
    total('lowered', 'carved', 'groundLeft');
  return {
    water: {
      initial: water('waterInitial'),
      rain: water('rain'),
      brushed: water('brushed'),
      flooded: water('flooded'),
      evaporated: water('evaporated'),
      left: water('waterLeft'),
      toSea: water('toSea'),
      standing: waterM3(now.water.volume),
      refused: water('rainRefused') + water('brushRefused'),
      undone: water('waterUndone'),
    },
    ground: {
      initial: ground('groundInitial'),
      raised: ground('raised'),
      lowered: ground('lowered'),
      carved: ground('carved'),
      built: ground('built'),
      uplifted: ground('uplifted'),
      incised: ground('incised'),
      deposited: ground('deposited'),
      left: ground('groundLeft'),
      undone: ground('groundUndone'),
      suspended: groundM3(now.sediment.volume),
      standing: groundM3(now.groundAbove.volume - now.groundBelow.volume),
    },
    drift: { water: waterM3(now.water.units - expectedWater), ground: groundM3(groundIn(now).units - expectedGround) },
  };
}

/** What a person should be told about a ledger. */
export function ledgerWarnings(ledger: Ledger): string[] {
  if (ledger.water.refused === 0) return [];
  return [`Water reached the depth limit of ${MAX_DEPTH_M} m, and no more is added there.`];
}
