/** All that can be exported, in the order that it is written. Each name is one of `--layers`. */

export const LAYER_GROUPS = {
  Ground: { height: 'Heights', mesh: 'Mesh (glTF)', map: 'Map picture', normal: 'Normal map', splat: 'Splat weights' },
  Masks: {
    flow: 'Flow',
    wear: 'Wear',
    deposit: 'Deposit',
    slope: 'Slope',
    curvature: 'Curvature',
    occlusion: 'Occlusion',
    soil: 'Soil',
    snow: 'Snow',
    water: 'Water',
    biomes: 'Biomes',
  },
  Hydrology: { hand: 'Height above drainage', wetness: 'Wetness index' },
  Vectors: { rivers: 'Rivers', lakes: 'Lakes', coast: 'Coast', sites: 'Sites', svg: 'All as SVG' },
} as const;

type Groups = typeof LAYER_GROUPS;
export type ExportLayer = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];
export const EXPORT_LAYERS = Object.values(LAYER_GROUPS).flatMap((group) => Object.keys(group)) as ExportLayer[];
