import { wgsl } from 'wgsl-preprocessor/wgsl-preprocessor.js';

/** WGSL text by its folder and name, such as `storm/flow`. */
export type ShaderSources = Readonly<Record<string, string>>;

export const SHADERS: ShaderSources = Object.fromEntries(
  Object.entries(
    import.meta.glob<string>('../../../shaders/**/*.wgsl', { query: '?raw', import: 'default', eager: true }),
  ).map(([path, text]) => [path.split('/').slice(-2).join('/').replace('.wgsl', ''), text]),
);

/** Keeps the branches of `#if NAME` … `#elif NAME` … `#else` … `#endif` that `defines` selects. */
function selectBranches(text: string, defines: readonly string[]): string {
  // The tag would take a `#if` in a comment for a condition.
  const parts = text.replace(/\/\/.*$/gm, '').split(/(?<=#(?:if|elif) )(\w+)/);
  const strings = parts.filter((_, index) => index % 2 === 0);
  const conditions = parts.filter((_, index) => index % 2 === 1).map((name) => defines.includes(name));
  return wgsl(strings, ...conditions);
}

/** One shader or several, with their conditions resolved and each `#include path` expanded once. */
export function composeShader(
  names: string | readonly string[],
  defines: readonly string[] = [],
  sources = SHADERS,
): string {
  const included = new Set<string>();
  const expand = (path: string): string => {
    if (included.has(path)) return '';
    included.add(path);
    if (!Object.hasOwn(sources, path)) throw new Error(`There is no shader ${path}.wgsl.`);
    return selectBranches(sources[path], defines).replace(/#include\s+(\S+)/g, (_, inner: string) => expand(inner));
  };
  return [names].flat().map(expand).join('\n');
}

/** Abstract constants, which take whichever type their use needs. */
export function declareConstants(constants: Readonly<Record<string, number>> = {}): string {
  return Object.entries(constants)
    .map(([name, value]) => `const ${name} = ${value};`)
    .join('\n');
}
