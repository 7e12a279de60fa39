/** Pictures of a map to texture it with. Each is made alone, and fetches only the layers that it needs. */
import { classesOf, classify } from '../../climate/biomes.ts';
import { snowMask } from './masks-cover.ts';
import { depositMask, soilMask, wearMask } from './masks-erosion.ts';
import type { Mask } from './masks-ground.ts';
import { paintMask, thicknessMask } from './masks-layers.ts';
import { curvatureMask, occlusionMask, slopeMask } from './masks-shape.ts';
import type { MapSource } from './masks-source.ts';
import { flowMask, waterMask } from './masks-water.ts';

export { SPLAT_LAYERS, splatMap } from './masks-cover.ts';
export type { Mask } from './masks-ground.ts';
export { type NormalConvention, normalMap } from './masks-shape.ts';
export { type MapSource, type SourceSettings, sourceSettings } from './masks-source.ts';

export interface MaskKind {
  readonly label: string;
  readonly help: string;
  make(source: MapSource): Promise<Mask>;
}

async function biomeMask(source: MapSource): Promise<Mask> {
  const { width, height } = source.grid;
  const { biomes } = source.settings;
  const classes = classesOf(biomes).map(({ name, colour }) => ({ name, colour }));
  const scale = `Ids: ${classes.map(({ name }, id) => `${id} ${name}`).join(', ')}.`;
  return { width, height, channels: 1, data: classify(biomes, await source.habitats()), scale, classes };
}

/** Each has one channel. */
export const MASKS = {
  flow: { label: 'Flow', help: 'Where rain gathers and runs, from rills to rivers.', make: flowMask },
  wear: { label: 'Wear', help: 'Where ground has been worn away.', make: wearMask },
  deposit: { label: 'Deposit', help: 'Where ground has been laid down.', make: depositMask },
  slope: { label: 'Slope', help: 'From level to upright.', make: slopeMask },
  curvature: { label: 'Curvature', help: 'Ridges light and hollows dark.', make: curvatureMask },
  occlusion: { label: 'Occlusion', help: 'Dark where the ground hides the sky.', make: occlusionMask },
  soil: { label: 'Soil', help: 'The depth of loose ground over the rock.', make: soilMask },
  snow: { label: 'Snow', help: 'Where the climate leaves snow lying.', make: snowMask },
  ice: { label: 'Ice', help: 'The thickness of the glaciers.', make: (source) => thicknessMask(source, 'ice') },
  debris: { label: 'Debris', help: 'The thickness of the scree.', make: (source) => thicknessMask(source, 'debris') },
  water: { label: 'Water', help: 'The sea, lakes, rivers and standing water.', make: waterMask },
  biomes: { label: 'Biomes', help: 'The id of each cell’s biome.', make: biomeMask },
  mask: {
    label: 'Painted mask',
    help: 'What the Mask brush has painted.',
    make: (source) => paintMask(source, 'mask'),
  },
  uplift: {
    label: 'Painted uplift',
    help: 'What the Uplift brush has painted.',
    make: (source) => paintMask(source, 'uplift'),
  },
  hardness: {
    label: 'Painted hardness',
    help: 'What the Hardness brush has painted.',
    make: (source) => paintMask(source, 'hardness'),
  },
  rainfall: {
    label: 'Painted rainfall',
    help: 'What the Rainfall brush has painted.',
    make: (source) => paintMask(source, 'rainfall'),
  },
} as const satisfies Record<string, MaskKind>;
