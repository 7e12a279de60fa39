import { type Field, FLOATS } from '../../compute/field.ts';
import { call } from '../../compute/pass.ts';
import { meanCellSizeM } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import type { Network } from '../../drainage/network.ts';
import { iceFlow } from './ice-flow.ts';
import { GLACIERS, troughs } from './troughs.ts';

/** A trough's walls reach this far, or so many cells. */
const [REACH_M, MAX_REACH_CELLS] = [1100, 12];
/** The length of a rock basin and the step below it. */
const BASIN_M = 900;

export interface Glaciation {
  readonly snowLineM: number;
  /** The share of a whole trough that is cut. */
  readonly share: number;
  /** Nothing is cut below this. */
  readonly lowestM: number;
  readonly seed: number;
}

/** Lets glaciers cut the network's surface once. Its scope owns the result, which `troughs.ts` describes. */
export async function glaciate(network: Network, glaciation: Glaciation): Promise<Field<'rgba32float'>> {
  const { scope, grid } = network;
  const cellM = meanCellSizeM(grid);
  const fields = { ...network.fields, iceFlow: await scope.field(FLOATS), glaciers: await scope.field(GLACIERS) };
  const reach = clamp(Math.round(REACH_M / cellM), 1, MAX_REACH_CELLS);
  const p = {
    ...glaciation,
    wrap: network.p.wrap,
    reach,
    // A map that is too small for a whole trough gets a shallower one.
    share: glaciation.share * Math.min((reach * cellM) / REACH_M, 1) ** 1.7,
    basinsPerCell: Math.min(cellM / BASIN_M, 0.3),
  };
  await network.run(call(iceFlow, { fields, p }));
  await network.run(call(troughs, { fields, p }));
  return fields.glaciers;
}
