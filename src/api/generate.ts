/** The generator alone, for a page that loads it only when it is needed. */
export { generate } from '../generation/world/generate.ts';
