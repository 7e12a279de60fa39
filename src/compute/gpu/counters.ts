import type { Sum } from '../field.ts';

/** Each counter is spread over this many 64-bit slots, so that threads seldom contend for one. */
const COUNTER_STRIPES = 512;

/** With `weighted`, the counters' volumes follow their counts. */
export function counterSetBytes(counters: number, weighted: boolean): number {
  return (weighted ? 2 : 1) * counters * COUNTER_STRIPES * 8;
}

/**
 * The WGSL that gives a pass `count_name(amount)` for each counter, and `adjust_name(amount)` for a signed amount, which
 * has no volume. With `weighted` it takes a second binding, for the rows' areas.
 */
export function declareCounterSet(names: readonly string[], binding: number, weighted: boolean): string {
  const ifWeighted = (text: string): string => (weighted ? text : '');
  const slot = (index: number): string => `${index * COUNTER_STRIPES}u + stripe`;
  return [
    `const COUNTER_STRIPES = ${COUNTER_STRIPES};`,
    `@group(0) @binding(${binding}) var<storage, read_write> counterSet: array<atomic<u32>>;`,
    ifWeighted(`@group(0) @binding(${binding + 1}) var<storage, read> rowAreas: array<vec4u>;`),
    ...names.flatMap((name) => [
      `var<private> sum_${name}: vec2u;`,
      ifWeighted(`var<private> volume_${name}: f32;`),
      `fn count_${name}(amount: u32) {`,
      `sum_${name} = add64(sum_${name}, amount); ${ifWeighted(`volume_${name} += f32(amount) * countedArea;`)} }`,
      `fn adjust_${name}(amount: i32) { sum_${name} = addSigned64(sum_${name}, amount); }`,
    ]),
    'fn publishCounts(stripe: u32) {',
    ...names.map((name, index) => `publish(${slot(index)}, sum_${name});`),
    ...names.map((name, index) => ifWeighted(`publish(${slot(names.length + index)}, round64(volume_${name}));`)),
    '}',
  ].join('\n');
}

export function sumCounterSet<Name extends string>(names: readonly Name[], bytes: ArrayBuffer): Record<Name, Sum> {
  const slots = new BigInt64Array(bytes);
  const total = (index: number): bigint =>
    slots.subarray(index * COUNTER_STRIPES, (index + 1) * COUNTER_STRIPES).reduce((sum, slot) => sum + slot, 0n);
  const volumes = slots.length / COUNTER_STRIPES - names.length;
  const sums = names.map((name, index) => [name, { units: total(index), volume: total(volumes + index) }]);
  return Object.fromEntries(sums) as Record<Name, Sum>;
}
