const OPERATIONS = {
  add: 'atomicAdd',
  min: 'atomicMin',
  max: 'atomicMax',
  or: 'atomicOr',
  swap: 'atomicExchange',
} as const;

/** The WGSL that reaches a word array by index. Past `split` words, if that is not 0, it goes on in a second binding. */
export function declareWords(name: string, binding: number, split: number): string {
  const parts = split ? [`${name}Low`, `${name}High`] : [`${name}Low`];
  const onWord = (statement: (word: string) => string): string =>
    split
      ? `if (i < ${split}u) { ${statement(`&${parts[0]}[i]`)} } else { ${statement(`&${parts[1]}[i - ${split}u]`)} }`
      : statement(`&${parts[0]}[i]`);
  return [
    ...parts.map(
      (part, i) => `@group(0) @binding(${binding + i}) var<storage, read_write> ${part}: array<atomic<u32>>;`,
    ),
    `fn load_${name}(i: u32) -> u32 { ${onWord((word) => `return atomicLoad(${word});`)} }`,
    `fn store_${name}(i: u32, value: u32) { ${onWord((word) => `atomicStore(${word}, value);`)} }`,
    ...Object.entries(OPERATIONS).map(
      ([verb, builtin]) =>
        `fn ${verb}_${name}(i: u32, value: u32) -> u32 { ${onWord((word) => `return ${builtin}(${word}, value);`)} }`,
    ),
  ].join('\n');
}
