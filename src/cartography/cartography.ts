/** What a person has chosen of a map's look and its labels. None of it changes the ground. */
import * as v from 'valibot';
import { type BiomeTable, classesOf } from '../climate/biomes.ts';
import { InputError, messageOf } from '../core/errors.ts';
import type { MaterialStroke } from './material-paint.ts';
import { checked, checkMaterialTable, type MaterialTable, NAME, STANDARD_MATERIALS } from './materials.ts';

export const PLACE_KINDS = ['town', 'river', 'range'] as const;
export const MAX_PLACES = 2000;

export interface NamedPlace {
  readonly kind: (typeof PLACE_KINDS)[number];
  readonly name: string;
  /** In the map's own coordinates. A river's name goes to the river that is nearest. */
  readonly at: readonly [x: number, y: number];
}

export interface Names {
  readonly title?: string;
  /** Chooses the names that are made up. */
  readonly seed?: number;
  /** Without them, they are made up from the map as it is. */
  readonly places?: readonly NamedPlace[];
}

export interface Cartography {
  readonly materials: MaterialTable;
  readonly names: Names;
  /** Painted materials that are not among the map's steps, such as those of a region's parent. */
  readonly strokes: readonly MaterialStroke[];
}

export const STANDARD_CARTOGRAPHY: Cartography = { materials: STANDARD_MATERIALS, names: {}, strokes: [] };

const finite = v.pipe(v.number('must be a number'), v.finite('must be a number'));
const PLACE = v.strictObject(
  {
    kind: v.picklist(PLACE_KINDS, `must be one of ${PLACE_KINDS.join(', ')}`),
    name: NAME,
    at: v.strictTuple([finite, finite], 'must be [x, y]'),
  },
  'is missing or unknown. A place has kind, name and at',
);
const NAMES = v.strictObject(
  {
    title: v.optional(v.pipe(v.string('must be text'), v.maxLength(120, 'must have at most 120 letters'))),
    seed: v.optional(v.pipe(finite, v.safeInteger('must be a whole number'))),
    places: v.optional(
      v.pipe(v.array(PLACE, 'must be a list'), v.maxLength(MAX_PLACES, `must be at most ${MAX_PLACES}`)),
    ),
  },
  'is unknown. They may have title, seed and places',
);
const STROKES = v.array(
  v.object({
    material: v.optional(v.string()),
    radiusM: v.pipe(finite, v.gtValue(0)),
    strength: finite,
    invert: v.optional(v.boolean()),
    path: v.array(v.tupleWithRest([finite, finite], finite)),
  }),
);

/** Whatever is left out is the standard. */
export function checkCartography(value: unknown = {}): Cartography {
  const { materials, names, strokes } = { ...(value as Partial<Cartography>) };
  return {
    materials:
      materials === undefined || materials === STANDARD_MATERIALS ? STANDARD_MATERIALS : checkMaterialTable(materials),
    names: checked(NAMES, names ?? {}, 'the names'),
    strokes: checked(STROKES, strokes ?? [], 'the painted materials'),
  };
}

/** From a JSON file. */
export function readMaterialTable(text: string): MaterialTable {
  let table: unknown;
  try {
    table = JSON.parse(text);
  } catch (error) {
    throw new InputError(`The table of materials is not JSON: ${messageOf(error)}.`);
  }
  return checkMaterialTable(table);
}

/** The parts in which it differs from another, if there are any. */
export function changesOf(own: Cartography, other: Cartography): Partial<Cartography> | undefined {
  const differs = (part: unknown, name: string): boolean =>
    part !== other[name as keyof Cartography] &&
    JSON.stringify(part) !== JSON.stringify(other[name as keyof Cartography]);
  const changed = Object.entries(own).filter(([name, part]) => differs(part, name));
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

/** What it names that is not there, and so has no effect. */
export function warningsOf({ materials: { materials }, strokes }: Cartography, biomes: BiomeTable): string[] {
  const classes = classesOf(biomes).map(({ name }) => name.toLowerCase());
  const asked = new Set(materials.flatMap(({ where }) => where.flatMap((rule) => rule.biomes ?? [])));
  const painted = new Set(strokes.flatMap(({ material, invert }) => (invert ? [] : (material ?? ''))));
  return [
    ...[...asked]
      .filter((name) => !classes.includes(name.toLowerCase()))
      .map(
        (name) =>
          `A rule of the materials names the biome ${JSON.stringify(name)}, which the map’s table of biomes does not have.`,
      ),
    ...[...painted]
      .filter((own) => materials.every(({ id, name }) => own !== id && own !== name))
      .map(
        (name) =>
          `The map is painted with ${JSON.stringify(name)}, which the table of materials does not have, so that paint does not show.`,
      ),
  ];
}
