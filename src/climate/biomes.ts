/** The table of biomes, and how a habitat is looked up in it. */
import * as v from 'valibot';
import { InputError, messageOf } from '../core/errors.ts';
import { blur, interleave } from '../core/raster.ts';
import standard from './biomes.json' with { type: 'json' };
import { COVER_SHIFT, COVERS, habitatOf } from './habitat.ts';

export interface Biome {
  readonly name: string;
  /** As `#rrggbb`. */
  readonly colour: string;
  /** The least and the most of the yearly mean. */
  readonly temperatureC: readonly [number, number];
  /** The least and the most water in the soil, from rain and from rivers. */
  readonly waterMmPerYear: readonly [number, number];
}

export interface BiomeTable {
  readonly biomes: readonly Biome[];
}

/** By id. The table's biomes follow them. */
const FIXED_CLASSES = [
  { name: 'Void', colour: '#000000' },
  { name: 'Sea', colour: '#2c5c8c' },
  { name: 'Lake', colour: '#4f97c4' },
  { name: 'River', colour: '#3e84aa' },
  { name: 'Wetland', colour: '#4d7d63' },
] as const;
const WETLAND = 4;
const MAX_BIOMES = 200;
/** The codes of a habitat, along each side of a lookup. */
export const LOOKUP_SIDE = 256;

function range(least: number): v.GenericSchema<unknown, [number, number]> {
  const form = 'must be two numbers, the least and the most';
  const end = v.pipe(v.number(form), v.minValue(least, `must be ${least} or more`));
  return v.pipe(
    v.strictTuple([end, end], form),
    v.check(([low, high]) => low < high, 'must have its least below its most'),
  );
}

const KEYS = 'must be an object with name, colour, temperatureC and waterMmPerYear';
const LIST = `must be a list of 1 to ${MAX_BIOMES} biomes`;
const SCHEMA = v.object(
  {
    biomes: v.pipe(
      v.array(
        v.object(
          {
            name: v.pipe(
              v.string('must be text'),
              v.trim(),
              v.nonEmpty('must not be empty'),
              v.maxLength(60, 'must have at most 60 letters'),
            ),
            colour: v.pipe(v.string('must be text'), v.regex(/^#[0-9a-f]{6}$/i, 'must be written as #rrggbb')),
            temperatureC: range(-273),
            waterMmPerYear: range(0),
          },
          ({ path }) => (path ? 'is missing' : KEYS),
        ),
        LIST,
      ),
      v.nonEmpty(LIST),
      v.maxLength(MAX_BIOMES, LIST),
    ),
  },
  'must be an object with a list called "biomes"',
);

export function checkBiomeTable(table: unknown): BiomeTable {
  const { success, output, issues } = v.safeParse(SCHEMA, table, { abortEarly: true });
  if (success) return output;
  const [{ path = [], message, input }] = issues;
  const [, entry, key] = path as { key: unknown; value: unknown }[];
  const name = (entry?.value as Partial<Biome> | undefined)?.name;
  const place = entry
    ? `Entry ${Number(entry.key) + 1}${typeof name === 'string' ? ` (${JSON.stringify(name.slice(0, 60))})` : ''} of the biome table`
    : 'The biome table';
  if (!key) throw new InputError(`${place} ${message}.`);
  if (input === undefined && key.value === undefined) throw new InputError(`${place} has no ${key.key}.`);
  throw new InputError(`${place} has ${key.key} ${JSON.stringify(key.value).slice(0, 60)}: it ${message}.`);
}

/** From a JSON file. */
export function readBiomeTable(text: string): BiomeTable {
  let table: unknown;
  try {
    table = JSON.parse(text);
  } catch (error) {
    throw new InputError(`The biome table is not JSON: ${messageOf(error)}.`);
  }
  return checkBiomeTable(table);
}

export const STANDARD_BIOMES: BiomeTable = checkBiomeTable(standard);

export function isStandard(table: BiomeTable): boolean {
  return JSON.stringify(table) === JSON.stringify(STANDARD_BIOMES);
}

/** Every class, by id. */
export function classesOf({ biomes }: BiomeTable): readonly Pick<Biome, 'name' | 'colour'>[] {
  return [...FIXED_CLASSES, ...biomes];
}

export function channelsOf(colour: string): [red: number, green: number, blue: number] {
  const channel = (at: number): number => Number.parseInt(colour.slice(at, at + 2), 16);
  return [channel(1), channel(3), channel(5)];
}

/** The first biome that fits. Where none does: wetland if it is too wet for all at that temperature, else the nearest. */
function classifier({ biomes }: BiomeTable): (code: number) => number {
  const outside = (value: number, [low, high]: readonly number[]): number => Math.max(low - value, value - high, 0);
  // The codes share a few hundred temperatures and amounts of water.
  const [colderAt, drierAt] = [new Map<number, number[]>(), new Map<number, number[]>()];
  return (code) => {
    const { temperatureC, waterMm } = habitatOf(code);
    const colder = colderAt.get(temperatureC) ?? biomes.map((biome) => outside(temperatureC, biome.temperatureC));
    const drier =
      drierAt.get(waterMm) ?? biomes.map((biome) => outside(Math.log2(waterMm), biome.waterMmPerYear.map(Math.log2)));
    colderAt.set(temperatureC, colder);
    drierAt.set(waterMm, drier);
    let least = Infinity;
    for (let i = 0; i < biomes.length; i++) least = Math.min(least, colder[i]);
    let tooWet = true;
    let nearest = 0;
    for (let i = 0; i < biomes.length; i++) {
      tooWet &&= colder[i] > least || waterMm > biomes[i].waterMmPerYear[1];
      // Ten degrees count for as much as twice the water.
      if (colder[i] / 10 + drier[i] < colder[nearest] / 10 + drier[nearest]) nearest = i;
    }
    return tooWet ? WETLAND : FIXED_CLASSES.length + nearest;
  };
}

const lookups = new WeakMap<BiomeTable, Uint8ClampedArray<ArrayBuffer>>();
/** Each new map has its own copy of the table before. */
let latest: { readonly text: string; readonly lookup: Uint8ClampedArray<ArrayBuffer> } | undefined;

/** Four bytes for each habitat code: the biomes' colours, blended across their borders, and then the class. */
export function lookupOf(table: BiomeTable): Uint8ClampedArray<ArrayBuffer> {
  const known = lookups.get(table);
  if (known) return known;
  const text = JSON.stringify(table);
  if (latest?.text !== text) latest = { text, lookup: drawLookup(table) };
  lookups.set(table, latest.lookup);
  return latest.lookup;
}

function drawLookup(table: BiomeTable): Uint8ClampedArray<ArrayBuffer> {
  const classOf = classifier(table);
  const ids = new Float32Array(LOOKUP_SIDE ** 2).map((_, code) => classOf(code));
  const colours = classesOf(table).map(({ colour }) => channelsOf(colour));
  const raster = { width: LOOKUP_SIDE, height: LOOKUP_SIDE, wrap: false };
  const lanes = [
    ...[0, 1, 2].map((channel) =>
      blur(
        raster,
        ids.map((id) => colours[id][channel]),
        6,
      ),
    ),
    ids,
  ];
  return new Uint8ClampedArray(interleave(...lanes));
}

export function classify(table: BiomeTable, habitats: Uint32Array): Uint8Array {
  const lookup = lookupOf(table);
  const ids = new Uint8Array(habitats.length);
  for (let index = 0; index < ids.length; index++) {
    const cover = habitats[index] >>> COVER_SHIFT;
    ids[index] = cover === COVERS.LAND ? lookup[4 * (habitats[index] & 0xffff) + 3] : cover;
  }
  return ids;
}
