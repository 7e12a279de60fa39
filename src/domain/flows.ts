/** The ways that water and ground enter and leave a map. Passes count them, and the ledger balances them. */
import type { Sum } from '../compute/field.ts';

export const FLOWS = [
  ...(['brushed', 'brushRefused', 'raised', 'lowered', 'carved', 'built'] as const),
  ...(['waterInitial', 'rain', 'rainRefused', 'flooded', 'evaporated', 'waterLeft', 'toSea', 'waterUndone'] as const),
  ...(['groundInitial', 'uplifted', 'incised', 'deposited', 'groundLeft', 'groundUndone'] as const),
  // Depth that is gained between cells of different areas. It is no volume.
  ...(['waterResized', 'groundResized'] as const),
] as const;
export type Flow = (typeof FLOWS)[number];

/** In the cells' units. Ground includes what is suspended. */
export type Flows = Readonly<Record<Flow, Sum>>;

export const NOTHING: Sum = { units: 0n, volume: 0n };

export function plus(a: Sum, b: Sum): Sum {
  return { units: a.units + b.units, volume: a.volume + b.volume };
}

export function minus(a: Sum, b: Sum): Sum {
  return { units: a.units - b.units, volume: a.volume - b.volume };
}

export function addFlows(a: Partial<Flows>, b: Partial<Flows>): Partial<Flows> {
  const sums = Object.entries(b).map(([name, sum]) => [name, plus(a[name as Flow] ?? NOTHING, sum)]);
  return { ...a, ...Object.fromEntries(sums) };
}
