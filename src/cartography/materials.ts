/** The table of materials: what the ground is made of, and the rules for where each lies. */
import * as v from 'valibot';
import { InputError } from '../core/errors.ts';
import standard from './materials.json' with { type: 'json' };

/** What a rule can ask of a cell, in the order of `values` in `shaders/render/palette.wgsl`, and the usual fade of each. */
export const QUANTITIES = {
  heightM: { label: 'Height', unit: 'm', fade: 20 },
  heightPercent: { label: 'Height in the relief', unit: '%', fade: 5 },
  slopeDeg: { label: 'Slope', unit: '°', fade: 8 },
  curvature: { label: 'Curvature', unit: '−100 in hollows to 100 on crests', fade: 20 },
  wetnessMm: { label: 'Wetness', unit: 'mm a year', fade: 150 },
  temperatureC: { label: 'Temperature', unit: '°C', fade: 2 },
  debrisM: { label: 'Debris', unit: 'm', fade: 1 },
  iceM: { label: 'Ice', unit: 'm', fade: 2 },
  soilPercent: { label: 'Soil', unit: '% of its first depth', fade: 40 },
  shore: { label: 'Nearness of the sea', unit: '0 to 100', fade: 40 },
  patches: { label: 'Patches', unit: '0 to 100', fade: 10 },
} as const;
export type Quantity = keyof typeof QUANTITIES;

export const WATERS = ['dry', 'lake', 'sea'] as const;
/** How a material looks from close by, and the channel of the splat map that it counts in. */
export const TEXTURES = { grass: 0, soil: 0, trees: 0, rock: 1, scree: 1, sand: 2, snow: 3, ice: 3 } as const;
export type Texture = keyof typeof TEXTURES;
export const TREE_SPACING_M = 9;
export const [MAX_MATERIALS, MAX_CONDITIONS] = [16, 128];

/** Null leaves that end open. The material fades out over `fade`, half of it to either side of an end. */
export type Range = readonly [least: number | null, most: number | null, fade?: number];

/** All of its conditions must hold. */
export interface Rule extends Readonly<Partial<Record<Quantity, Range>>> {
  readonly water?: (typeof WATERS)[number];
  readonly biomes?: readonly string[];
}

export interface Material {
  readonly name: string;
  /** What strokes call it, if that is not its name. */
  readonly id?: string;
  readonly texture: Texture;
  /** As `#rrggbb`. It varies between the two. */
  readonly colour: string;
  readonly secondColour?: string;
  /** How far it takes on its biome's colour. */
  readonly biomeTintPercent?: number;
  /** It lies wherever one of these holds. */
  readonly where: readonly Rule[];
}

/** Each material lies over those before it, and the first lies everywhere. */
export interface MaterialTable {
  readonly materials: readonly Material[];
}

const FORM = 'must be [least, most] or [least, most, fade], with null for an open end';
const end = v.nullable(v.pipe(v.number(FORM), v.minValue(-1e9, FORM), v.maxValue(1e9, FORM)));
const RANGE = v.pipe(
  v.strictTuple(
    [
      end,
      end,
      v.optional(v.pipe(v.number(FORM), v.minValue(0, 'must not have a fade below 0'), v.maxValue(1e9, FORM))),
    ],
    FORM,
  ),
  v.check(
    ([least, most]) => least === null || most === null || least <= most,
    'must not have its least above its most',
  ),
  v.transform((range) => range.slice(0, range[2] === undefined ? 2 : 3)),
);
const colour = v.pipe(v.string('must be text'), v.regex(/^#[0-9a-f]{6}$/i, 'must be written as #rrggbb'));
export const NAME = v.pipe(
  v.string('must be text'),
  v.trim(),
  v.nonEmpty('must not be empty'),
  v.maxLength(60, 'must have at most 60 letters'),
);
const choice = <Own extends string>(choices: readonly Own[]): v.GenericSchema<Own> =>
  v.picklist(choices, `must be one of ${choices.join(', ')}`);
const RULE = v.strictObject(
  {
    ...Object.fromEntries(Object.keys(QUANTITIES).map((name) => [name, v.optional(RANGE)])),
    water: v.optional(choice(WATERS)),
    biomes: v.optional(v.array(NAME, 'must be a list of names')),
  },
  `is unknown. A rule may have ${Object.keys(QUANTITIES).join(', ')}, water and biomes`,
);
const PERCENT = 'must be from 0 to 100';
const MATERIAL = v.strictObject(
  {
    name: NAME,
    id: v.optional(NAME),
    texture: v.optional(choice(Object.keys(TEXTURES)), 'soil'),
    colour,
    secondColour: v.optional(colour),
    biomeTintPercent: v.optional(v.pipe(v.number(PERCENT), v.minValue(0, PERCENT), v.maxValue(100, PERCENT))),
    where: v.optional(v.array(RULE, 'must be a list of rules'), []),
  },
  'is missing or unknown. A material has name and colour, and may have id, texture, secondColour, biomeTintPercent and where',
);
const LIST = `must be a list of 1 to ${MAX_MATERIALS} materials`;
const TABLE = v.object(
  { materials: v.pipe(v.array(MATERIAL, LIST), v.nonEmpty(LIST), v.maxLength(MAX_MATERIALS, LIST)) },
  'is missing',
);

/** Names the place of the first fault, counting from 1 as a person does. */
export function checked<Own>(schema: v.GenericSchema, value: unknown, subject: string): Own {
  const { success, output, issues } = v.safeParse(schema, value, { abortEarly: true });
  if (success) return output as Own;
  const [{ path = [], message }] = issues;
  const place = path.map(({ key }) => (typeof key === 'number' ? key + 1 : key)).join(' › ');
  throw new InputError(
    place ? `In ${subject}, ${place.slice(0, 200)} ${message}.` : `${subject.replace('t', 'T')} must be an object.`,
  );
}

export function checkMaterialTable(value: unknown): MaterialTable {
  const table = checked<MaterialTable>(TABLE, value, 'the table of materials');
  const { materials } = table;
  const twice = materials.find(({ name }, index) => materials.findIndex((own) => own.name === name) < index);
  if (twice) throw new InputError(`Two materials are called ${JSON.stringify(twice.name)}. Give each its own name.`);
  const count = materials.flatMap(({ where }) => where).reduce((sum, rule) => sum + (Object.keys(rule).length || 1), 0);
  if (count > MAX_CONDITIONS)
    throw new InputError(`The rules of the materials have ${count} conditions, and the most is ${MAX_CONDITIONS}.`);
  return table;
}

export const STANDARD_MATERIALS: MaterialTable = checkMaterialTable(standard);
