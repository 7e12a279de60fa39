/** A recipe as the part of a link after `#`. Every value is written out, so a link outlasts a change of defaults. */
import { type BiomeTable, readBiomeTable, STANDARD_BIOMES } from '../../climate/biomes.ts';
import { InputError } from '../../core/errors.ts';
import { numberOrText, type ParameterTable, parseAssignments, type Values } from '../../domain/parameters.ts';
import { migrated, RECIPE_VERSION } from './migration.ts';
import { WORLD_PARAMETERS } from './parameters.ts';
import type { PresetName } from './presets.ts';
import { completeRecipe, type FullRecipe } from './recipe.ts';
import { MAX_SKETCH_SIDE } from './sketch.ts';

/** Marks the settings of a map, some of which have the names of a world's parameters. */
const SETTING = 'set.';

/** What a link may hold beside its recipe. */
export interface LinkExtras {
  readonly settings?: Readonly<Record<string, number | boolean | string>>;
  readonly biomes?: BiomeTable;
}

export function linkOf(
  { preset, seed, width, height, parameters, sketch }: FullRecipe,
  { settings = {}, biomes }: LinkExtras = {},
): string {
  // Rows are parted by _, and a run of one letter is its length and the letter.
  const drawn = sketch && {
    sketch: sketch.join('_').replace(/([.slm])\1{2,}/g, (run, letter) => `${run.length}${letter}`),
  };
  const entries = [
    ...Object.entries({ preset, seed, width, height, ...parameters, ...drawn, version: RECIPE_VERSION }),
    ...Object.entries(settings).map(([name, value]) => [SETTING + name, value]),
    ...(biomes ? [['biomes', JSON.stringify(biomes)]] : []),
  ];
  return new URLSearchParams(entries.map(([name, value]) => [String(name), String(value)])).toString();
}

/** `size` stands in where the link gives none. */
export function recipeOf(link: string, size: number): FullRecipe {
  const {
    preset,
    seed,
    width,
    height,
    sketch,
    version = '1',
    biomes: _,
    ...rest
  } = Object.fromEntries(new URLSearchParams(link));
  const side = (text: string | undefined): number | undefined =>
    text === undefined ? undefined : (numberOrText(text) as number);
  const run = (_: string, length: string, letter: string): string =>
    letter.repeat(Math.min(Number(length), MAX_SKETCH_SIDE + 1));
  try {
    if (!['1', `${RECIPE_VERSION}`].includes(version))
      throw new InputError(`Its version is ${JSON.stringify(version)}. Update Thalweg, or correct the link.`);
    const recipe = {
      preset: preset as PresetName | undefined,
      seed,
      width: side(width) ?? size,
      height: side(height),
      parameters: parseAssignments(
        WORLD_PARAMETERS,
        Object.entries(rest).flatMap(([name, value]) => (name.startsWith(SETTING) ? [] : `${name}=${value}`)),
      ),
      sketch: sketch?.split('_').map((row) => row.replace(/(\d+)(\D)/g, run)),
    };
    return completeRecipe(migrated(recipe, Number(version)));
  } catch (error) {
    throw error instanceof InputError ? new InputError(`The link’s world cannot be made. ${error.message}`) : error;
  }
}

/** The settings are those of `table`. A link with no biomes has the standard ones. */
export function extrasOf<T extends ParameterTable>(
  link: string,
  table: T,
): { settings: Partial<Values<T>>; biomes: BiomeTable } {
  const entries = new URLSearchParams(link);
  const settings = [...entries].flatMap(([name, value]) =>
    name.startsWith(SETTING) ? `${name.slice(SETTING.length)}=${value}` : [],
  );
  const biomes = entries.get('biomes');
  return {
    settings: parseAssignments(table, settings),
    biomes: biomes === null ? STANDARD_BIOMES : readBiomeTable(biomes),
  };
}
