/** A recipe as a JSON file. Every value is written out, so that it outlasts a change of defaults. */
import * as v from 'valibot';
import { InputError, messageOf } from '../../core/errors.ts';
import { migrated, RECIPE_VERSION } from './migration.ts';
import { completeRecipe, type FullRecipe, type Recipe } from './recipe.ts';

export type Settings = Readonly<Record<string, number | boolean | string>>;

export interface RecipeFile {
  /** As it was written, so that what it leaves out can still be chosen. */
  readonly recipe: Recipe;
  /** The parameters of erosion, drainage and climate that go with it. */
  readonly settings: Settings;
  /** They have not been checked. */
  readonly steps: readonly unknown[];
  /** Nor have these. Each is there only if the file has it. */
  readonly cartography: { readonly materials?: { readonly materials: unknown }; readonly names?: unknown };
}

const values = v.record(
  v.string(),
  v.union([v.number(), v.boolean(), v.string()], 'must be a number, true, false or a word'),
  'must be an object',
);
const RECIPE = {
  preset: v.optional(v.string('must be text')),
  seed: v.optional(v.union([v.string(), v.number()], 'must be text or a number')),
  width: v.optional(v.number('must be a number')),
  height: v.optional(v.number('must be a number')),
  parameters: v.optional(values),
  sketch: v.optional(v.array(v.string('must be text'), 'must be a list of rows')),
};
const FILE = v.strictObject(
  {
    thalweg: v.optional(v.literal('recipe', 'must be "recipe"')),
    version: v.optional(v.picklist([1, RECIPE_VERSION], `must be 1 or ${RECIPE_VERSION}`)),
    ...RECIPE,
    settings: v.optional(values, {}),
    steps: v.optional(v.array(v.unknown(), 'must be a list'), []),
    materials: v.optional(v.unknown()),
    names: v.optional(v.unknown()),
  },
  `is not one of ${[...Object.keys(RECIPE), 'settings', 'steps', 'materials', 'names'].join(', ')}`,
);

function parsed<Schema extends v.GenericSchema>(schema: Schema, json: unknown): v.InferOutput<Schema> {
  if (typeof json !== 'object' || json === null || Array.isArray(json))
    throw new InputError('A recipe must be a JSON object, such as {"preset": "island", "seed": "8"}.');
  const result = v.safeParse(schema, json, { abortEarly: true });
  if (result.success) return result.output;
  throw new InputError(`The recipe’s ${JSON.stringify(v.getDotPath(result.issues[0]))} ${result.issues[0].message}.`);
}

/** For a recipe that was stored whole. Any value that it lacks is one that its version did not have. */
export function checkRecipe(json: unknown): FullRecipe {
  return completeRecipe(migrated(parsed(v.object(RECIPE), json) as Recipe));
}

export function readRecipe(text: string): RecipeFile {
  let json: { version?: unknown } | null;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new InputError(`The recipe is not JSON: ${messageOf(error)}. Save it from the app again, or correct it.`);
  }
  if (typeof json?.version === 'number' && json.version > RECIPE_VERSION) {
    throw new InputError(
      `The recipe was saved by a newer Thalweg, in format ${json.version}. Update Thalweg to use it.`,
    );
  }
  const { thalweg: _kind, version, settings, steps, materials, names, ...written } = parsed(FILE, json);
  // Only version 2 has steps.
  const recipe = migrated(written as Recipe, version ?? (steps.length > 0 ? RECIPE_VERSION : 1));
  completeRecipe(recipe);
  const cartography = {
    ...(materials !== undefined && { materials: { materials } }),
    ...(names !== undefined && { names }),
  };
  return { recipe, settings, steps, cartography };
}

/** Each entry of a list has a line, or each of its numbers would have one. */
function listed(key: string, entries: readonly unknown[]): string {
  return `,\n  "${key}": [\n${entries.map((entry) => `    ${JSON.stringify(entry)}`).join(',\n')}\n  ]`;
}

export function writeRecipe(
  recipe: FullRecipe,
  settings: Settings,
  steps: readonly unknown[] = [],
  {
    materials,
    names,
  }: { readonly materials?: { readonly materials: readonly unknown[] }; readonly names?: unknown } = {},
): string {
  const head = JSON.stringify({ thalweg: 'recipe', version: RECIPE_VERSION, ...recipe, settings }, undefined, 2);
  const rest = [
    steps.length > 0 && listed('steps', steps),
    materials && listed('materials', materials.materials),
    names && `,\n  "names": ${JSON.stringify(names)}`,
  ];
  return `${head.slice(0, -2)}${rest.filter(Boolean).join('')}\n}\n`;
}
