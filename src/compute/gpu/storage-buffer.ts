const OPERATIONS = {
  add: 'atomicAdd',
  min: 'atomicMin',
  max: 'atomicMax',
  or: 'atomicOr',
  swap: 'atomicExchange',
} as const;

/** The names that the entry point of some WGSL reaches through its functions. */
function namesReached(code: string): Set<string> {
  const bodies = new Map(code.split(/\bfn /).map((text) => [/^\w*/.exec(text)?.[0], text]));
  const reached = new Set(['main']);
  for (const name of reached) for (const word of bodies.get(name)?.match(/\w+/g) ?? []) reached.add(word);
  return reached;
}

/** Those of the word arrays that a shader never changes. On Direct3D an atomic load is a write, so they are bound plainly. */
export function onlyRead(names: readonly string[], code: string): string[] {
  const reached = namesReached(code);
  return names.filter((name) => !['store', ...Object.keys(OPERATIONS)].some((verb) => reached.has(`${verb}_${name}`)));
}

/** The WGSL that reaches a word array by index. Past `split` words, if that is not 0, it goes on in a second binding. */
export function declareWords(name: string, binding: number, split: number, readOnly: boolean): string {
  const parts = split ? [`${name}Low`, `${name}High`] : [`${name}Low`];
  const onWord = (statement: (word: string) => string): string =>
    split
      ? `if (i < ${split}u) { ${statement(`${parts[0]}[i]`)} } else { ${statement(`${parts[1]}[i - ${split}u]`)} }`
      : statement(`${parts[0]}[i]`);
  const [access, element] = readOnly ? ['read', 'u32'] : ['read_write', 'atomic<u32>'];
  // A function that the entry point does not reach may still name a write.
  const writing = (statement: (word: string) => string, unreached: string): string =>
    readOnly ? unreached : onWord(statement);
  return [
    ...parts.map((part, i) => `@group(0) @binding(${binding + i}) var<storage, ${access}> ${part}: array<${element}>;`),
    `fn load_${name}(i: u32) -> u32 { ${onWord((word) => `return ${readOnly ? word : `atomicLoad(&${word})`};`)} }`,
    `fn store_${name}(i: u32, value: u32) { ${writing((word) => `atomicStore(&${word}, value);`, '')} }`,
    ...Object.entries(OPERATIONS).map(
      ([verb, builtin]) =>
        `fn ${verb}_${name}(i: u32, value: u32) -> u32 { ${writing((word) => `return ${builtin}(&${word}, value);`, 'return 0u;')} }`,
    ),
  ].join('\n');
}
