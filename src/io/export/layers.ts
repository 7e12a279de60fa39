/** The layers that can be written. Each name is one of `--layers`. */
import { MASKS } from './masks.ts';

/** What an export can hold, in the order that it is written. A new mask needs only its entry in `MASKS`. */
export const LAYER_GROUPS = {
  Ground: {
    height: 'Heights',
    mesh: 'Mesh (glTF)',
    map: 'Map picture',
    normal: 'Normal map',
    splat: 'Splat weights',
    materials: 'Materials',
    scatter: 'Trees and rocks',
  },
  Masks: Object.fromEntries(Object.entries(MASKS).map(([name, { label }]) => [name, label])) as Record<
    keyof typeof MASKS,
    string
  >,
  Water: {
    'water-surface': 'Water surface',
    'flow-map': 'Flow map',
    splines: 'River splines',
    hand: 'Height above drainage',
    wetness: 'Wetness index',
  },
  Vectors: {
    rivers: 'Rivers',
    lakes: 'Lakes',
    coast: 'Coast',
    sites: 'Sites',
    names: 'Names',
    svg: 'Map to print (SVG)',
  },
} as const;

type Groups = typeof LAYER_GROUPS;
export type ExportLayer = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];
export const EXPORT_LAYERS = Object.values(LAYER_GROUPS).flatMap((group) => Object.keys(group)) as ExportLayer[];

/** Written with their exact values, as GeoTIFFs. Where an export has a layer of the same name, that is a picture. */
export const CELL_VALUES = ['height', 'water', 'sediment', 'ice', 'debris'] as const;
export const DRAINAGE_VALUES = [
  'filled',
  'direction',
  'accumulation',
  'discharge',
  'basins',
  'hand',
  'wetness',
  'biomes',
] as const;
export const FEATURE_LAYERS = ['rivers', 'lakes', 'sites', 'bays'] as const;

/** What a command can write with no target or format, in the order that it is written. */
export const PLAIN_LAYERS = [...CELL_VALUES, ...DRAINAGE_VALUES, 'map', ...FEATURE_LAYERS] as const;
export type PlainLayer = (typeof PLAIN_LAYERS)[number];

export function plainFileOf(layer: PlainLayer): string {
  return layer === 'map' ? 'map.png' : `${layer}.${isOneOf(FEATURE_LAYERS, layer) ? 'geojson' : 'tif'}`;
}

export function isOneOf<Name extends string>(names: readonly Name[], name: string): name is Name {
  return names.includes(name as Name);
}
