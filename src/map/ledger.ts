import type { AgesCounter } from '../ages/counters.ts';
import type { DabCounter } from '../brushes/move.ts';
import { GROUND_UNITS_PER_M, MAX_DEPTH_M, WATER_UNITS_PER_M } from '../core/cells.ts';
import { cellAreaM2, type Grid } from '../core/grid.ts';
import type { StageCounter } from '../storm/stage.ts';
import type { MeasureCounter } from './measure.ts';
import type { Moved } from './patching.ts';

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
    /** Added by Undo and Redo in the app, less what they took. */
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
    /** Added by Undo and Redo in the app, less what they took. */
    readonly undone: number;
    readonly suspended: number;
    readonly standing: number;
  };
  /** What is on the map less what the flows say should be. It is found in integers, and is 0 unless there is a fault. */
  readonly drift: { readonly water: number; readonly ground: number };
}

export type Stock = Record<MeasureCounter, bigint>;

/** In the cells' units. Ground includes what is suspended. */
export interface Balance {
  water: bigint;
  ground: bigint;
}

export interface Counts {
  readonly initial: Stock;
  readonly now: Stock;
  readonly storm: Record<StageCounter, bigint>;
  readonly ages: Record<AgesCounter, bigint>;
  readonly brushes: Record<DabCounter, bigint>;
  readonly flooded: bigint;
  readonly earthworks: Moved;
  readonly undone: Balance;
}

export function balance(
  grid: Grid,
  { initial, now, storm, ages, brushes, flooded, earthworks, undone }: Counts,
): Ledger {
  const water = (units: bigint): number => (Number(units) / WATER_UNITS_PER_M) * cellAreaM2(grid);
  const ground = (units: bigint): number => (Number(units) / GROUND_UNITS_PER_M) * cellAreaM2(grid);
  const solid = (stock: Stock): bigint => stock.groundAbove - stock.groundBelow;
  const [evaporated, uplifted, left] = [
    storm.evaporated + ages.dried,
    ages.uplifted - ages.subsided,
    storm.sedimentLeft + ages.left,
  ];
  const waterIn = storm.rain + brushes.poured + flooded + undone.water;
  const expectedWater = initial.water + waterIn - evaporated - storm.waterLeft - storm.toSea;
  const shaped = brushes.raised - brushes.lowered + earthworks.built - earthworks.carved;
  const expectedGround = solid(initial) + initial.sediment + shaped + uplifted + undone.ground - left;
  return {
    water: {
      initial: water(initial.water),
      rain: water(storm.rain),
      brushed: water(brushes.poured),
      flooded: water(flooded),
      evaporated: water(evaporated),
      left: water(storm.waterLeft),
      toSea: water(storm.toSea),
      standing: water(now.water),
      refused: water(storm.refused + brushes.refused),
      undone: water(undone.water),
    },
    ground: {
      initial: ground(solid(initial) + initial.sediment),
      raised: ground(brushes.raised),
      lowered: ground(brushes.lowered),
      carved: ground(earthworks.carved),
      built: ground(earthworks.built),
      uplifted: ground(uplifted),
      incised: ground(ages.eroded),
      deposited: ground(ages.deposited),
      left: ground(left),
      undone: ground(undone.ground),
      suspended: ground(now.sediment),
      standing: ground(solid(now)),
    },
    drift: { water: water(now.water - expectedWater), ground: ground(solid(now) + now.sediment - expectedGround) },
  };
}

/** What a person should be told about a ledger. */
export function ledgerWarnings(ledger: Ledger): string[] {
  if (ledger.water.refused === 0) return [];
  return [`Water reached the depth limit of ${MAX_DEPTH_M} m, and no more is added there.`];
}
