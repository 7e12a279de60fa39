/** A table of materials as flat arrays, which `GroundCover` and the view's shader both run through. */
import { type BiomeTable, channelsOf, classesOf } from '../climate/biomes.ts';
import {
  MAX_CONDITIONS,
  MAX_MATERIALS,
  type MaterialTable,
  QUANTITIES,
  type Quantity,
  type Rule,
  TEXTURES,
  WATERS,
} from './materials.ts';

const NAMES = Object.keys(QUANTITIES) as Quantity[];
/** After the quantities come the water's code and the biome. `LAST` is added on a rule's last condition. */
export const RULE_CODES = { WATER: NAMES.length, BIOME: NAMES.length + 1, LAST: 16 } as const;
export const TEXTURE_CODES = Object.fromEntries(Object.keys(TEXTURES).map((name, code) => [name.toUpperCase(), code]));
export const MATERIAL_WORDS = 12;
const OPEN = 1e12;
const LEAST_FADE = 1e-4;

/** As `Materials` in `shaders/render/palette.wgsl`. The three are views of `bytes`. */
export interface MaterialRules {
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** For each: its colour, squared, and its tint; its second colour and its texture; its first condition and their end. */
  readonly materials: Float32Array;
  /** For each: its quantity, the least, the most, and 1 ÷ the fade. */
  readonly conditions: Float32Array;
  /** For each condition, 256 bits for the classes that meet it. */
  readonly biomes: Uint32Array;
}

function conditionsOf(rule: Rule): number[][] {
  const ranges = Object.entries(rule).flatMap(([name, range]) => {
    if (!range || !(name in QUANTITIES)) return [];
    const [least, most, fade = QUANTITIES[name as Quantity].fade] = range;
    return [[NAMES.indexOf(name as Quantity), least ?? -OPEN, most ?? OPEN, 1 / Math.max(fade, LEAST_FADE)]];
  });
  const water = rule.water && WATERS.indexOf(rule.water);
  if (water !== undefined) ranges.unshift([RULE_CODES.WATER, water - 0.5, water + 0.5, 1]);
  if (rule.biomes) ranges.push([RULE_CODES.BIOME, 0, 0, 0]);
  return ranges.length > 0 ? ranges : [[0, -OPEN, OPEN, 1]];
}

export function rulesOf(table: MaterialTable, biomeTable: BiomeTable): MaterialRules {
  const [conditionsAt, biomesAt] = [0, 4 * MAX_CONDITIONS].map((words) => 4 * (MATERIAL_WORDS * MAX_MATERIALS + words));
  const bytes = new Uint8Array(biomesAt + 32 * MAX_CONDITIONS);
  const materials = new Float32Array(bytes.buffer, 0, MATERIAL_WORDS * table.materials.length);
  const conditions = new Float32Array(bytes.buffer, conditionsAt, 4 * MAX_CONDITIONS);
  const biomes = new Uint32Array(bytes.buffer, biomesAt);
  let count = 0;
  for (const [index, material] of table.materials.entries()) {
    const { colour, secondColour = colour, biomeTintPercent = 0, texture, where } = material;
    const first = count;
    for (const rule of where) {
      for (const condition of conditionsOf(rule)) conditions.set(condition, 4 * count++);
      conditions[4 * count - 4] += RULE_CODES.LAST;
      for (const [id, { name }] of classesOf(biomeTable).entries())
        if (rule.biomes?.some((own) => own.toLowerCase() === name.toLowerCase()))
          biomes[8 * (count - 1) + (id >> 5)] |= 1 << (id & 31);
    }
    const [own, second] = [colour, secondColour].map((text) => channelsOf(text).map((channel) => (channel / 255) ** 2));
    const code = TEXTURE_CODES[texture.toUpperCase()];
    materials.set([...own, biomeTintPercent / 100, ...second, code, first, count], MATERIAL_WORDS * index);
  }
  return { bytes, materials, conditions, biomes };
}
