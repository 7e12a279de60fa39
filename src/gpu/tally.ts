/** Each counter is spread over this many 64-bit slots, so that threads seldom contend for one. */
const TALLY_STRIPES = 512;

export function tallyBytes(counters: number): number {
  return counters * TALLY_STRIPES * 8;
}

/** The WGSL that gives a pass one `count_name(amount)` function a counter. */
export function declareTally(names: readonly string[], binding: number): string {
  return [
    `const TALLY_STRIPES = ${TALLY_STRIPES};`,
    `@group(0) @binding(${binding}) var<storage, read_write> tally: array<atomic<u32>>;`,
    ...names.map((name) => `var<private> sum_${name}: vec2u;`),
    ...names.map((name) => `fn count_${name}(amount: u32) { sum_${name} = add64(sum_${name}, amount); }`),
    'fn publishCounts(stripe: u32) {',
    ...names.map((name, index) => `publish(${index * TALLY_STRIPES}u + stripe, sum_${name});`),
    '}',
  ].join('\n');
}

export function sumTally<Name extends string>(names: readonly Name[], bytes: ArrayBuffer): Record<Name, bigint> {
  const slots = new BigUint64Array(bytes);
  const total = (index: number): bigint =>
    slots.subarray(index * TALLY_STRIPES, (index + 1) * TALLY_STRIPES).reduce((sum, slot) => sum + slot, 0n);
  return Object.fromEntries(names.map((name, index) => [name, total(index)])) as Record<Name, bigint>;
}
