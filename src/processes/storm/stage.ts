import type { CounterSet } from '../../compute/field.ts';
import type { UniformValues } from '../../compute/pass.ts';
import { hash } from '../../core/hash.ts';
import { resizing } from '../../core/row-areas.ts';
import type { Cell } from '../../domain/cells.ts';
import type { Flows } from '../../domain/flows.ts';

/** All stages share one set of uniforms. Amounts are in the cells' own units, and rates are for one step. */
export const STAGE_UNIFORMS = {
  /** The load that water can carry, for each ground unit of depth × share × drop. */
  capacity: 'f32',
  /** Turns a drop across each kind of face into the drop over one cell side. */
  perLength: 'vec4f',
  /** Water this deep has half of that capacity. */
  sheetDepth: 'f32',
  /** The load that any running water takes from a knob, as a share of its height over all around it. */
  splash: 'f32',
  soilRate: 'f32',
  rockRate: 'f32',
  settleRate: 'f32',
  /** How far a deposit may stand above its highest neighbour. */
  lip: 'i32',
  seaLevel: 'i32',
  rain: 'u32',
  evaporation: 'u32',
  /** Whether there is rain at all. A light one gives nothing on most steps. */
  raining: 'u32',
  /** The cells that take part: the first column and row, and those after the last. */
  bounds: 'vec4i',
  /** Whether east joins west. */
  wrap: 'u32',
  /** The west, north, east and south line whose ground is the base level, each −1 if that side is closed. */
  outlets: 'vec4i',
  /** Those of them that are the map's open edge, where all water leaves. The others are a window's rim. */
  openEdges: 'vec4i',
  /** The steepest drop that stands, across each kind of face. */
  stableDrop: 'vec4i',
  /** The share of the excess that slides across one face, in 65,536ths. An eighth at most, so nothing overshoots. */
  soilShare: 'i32',
  rockShare: 'i32',
  /** 0 spares a look at the paint, where it is the same everywhere. */
  painted: 'u32',
  /** 0 spares a look at the mask, where there is none. */
  masked: 'u32',
  seed: 'u32',
} as const;
export type StageUniforms = UniformValues<typeof STAGE_UNIFORMS>;

/** The last two are signed: the depth that is gained in moving between cells of different areas. */
export const STAGE_COUNTERS = [
  'rain',
  'refused',
  'evaporated',
  'waterLeft',
  'toSea',
  'sedimentLeft',
  'waterResized',
  'groundResized',
] as const;
export type StageCounter = (typeof STAGE_COUNTERS)[number];

/** What a stage sees beside its own cell. */
export interface StageContext {
  x: number;
  y: number;
  /** An outlet's ground is the base level. */
  outlet: boolean;
  /** From the nearest texel of the paint: in doublings, and in 64ths. */
  hardness: number;
  rainfall: number;
  /** The share of a change that the mask lets the ground take. */
  freedom: number;
  /** The eight neighbours as they were before the pass. Beyond a grid that does not wrap, the nearest cell stands in. */
  readonly neighbours: readonly Cell[];
  /** The flow out of the cell towards each neighbour. */
  readonly flow: Int32Array;
  /** For each neighbour, as in `src/core/row-areas.ts`. Undefined where all cells have one area. */
  readonly trims?: Uint32Array;
  /** Whether ground may slide to and from a cell: it is within the bounds, and no mask holds it. */
  loose(x: number, y: number): boolean;
  readonly p: StageUniforms;
  readonly count: Readonly<Record<StageCounter, (amount: number) => void>>;
}

export interface StormStage {
  /** Its WGSL function is in `shaders/processes/storm/<name>.wgsl`. */
  readonly name: string;
  /** 0 for integer work. */
  readonly tolerance: number;
  apply(cell: Cell, around: StageContext): void;
}

/** What to add to the cell for the depth that it has gained from a neighbour, if that one is smaller. */
export function resizingTowards({ x, y, trims, p }: StageContext, neighbour: number, gained: number): number {
  return trims ? resizing(gained, trims[neighbour], hash(x, y, ~p.seed)) : 0;
}

export async function stageFlows(counterSet: CounterSet<StageCounter>): Promise<Partial<Flows>> {
  const { refused, sedimentLeft, ...sums } = await counterSet.readSums();
  return { ...sums, rainRefused: refused, groundLeft: sedimentLeft };
}
