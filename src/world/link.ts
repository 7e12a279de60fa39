/** A recipe as the part of a link after `#`. Every value is written out, so a link outlasts a change of defaults. */
import { InputError } from '../core/errors.ts';
import { numberOrText, parseAssignments } from '../core/parameters.ts';
import { WORLD_PARAMETERS } from './parameters.ts';
import type { PresetName } from './presets.ts';
import { completeRecipe, type FullRecipe } from './recipe.ts';
import { MAX_SKETCH_SIDE } from './sketch.ts';

export function linkOf({ preset, seed, width, height, parameters, sketch }: FullRecipe): string {
  // Rows are parted by _, and a run of one letter is its length and the letter.
  const drawn = sketch && {
    sketch: sketch.join('_').replace(/([.slm])\1{2,}/g, (run, letter) => `${run.length}${letter}`),
  };
  const entries = Object.entries({ preset, seed, width, height, ...parameters, ...drawn });
  return new URLSearchParams(entries.map(([name, value]) => [name, String(value)])).toString();
}

/** `size` stands in where the link gives none. */
export function recipeOf(link: string, size: number): FullRecipe {
  const { preset, seed, width, height, sketch, ...rest } = Object.fromEntries(new URLSearchParams(link));
  const side = (text: string | undefined): number | undefined =>
    text === undefined ? undefined : (numberOrText(text) as number);
  const run = (_: string, length: string, letter: string): string =>
    letter.repeat(Math.min(Number(length), MAX_SKETCH_SIDE + 1));
  try {
    return completeRecipe({
      preset: preset as PresetName | undefined,
      seed,
      width: side(width) ?? size,
      height: side(height),
      parameters: parseAssignments(
        WORLD_PARAMETERS,
        Object.entries(rest).map(([name, value]) => `${name}=${value}`),
      ),
      sketch: sketch?.split('_').map((row) => row.replace(/(\d+)(\D)/g, run)),
    });
  } catch (error) {
    throw error instanceof InputError ? new InputError(`The link’s world cannot be made. ${error.message}`) : error;
  }
}
