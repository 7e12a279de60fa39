import { type MapParameters, ratedCellOf } from '../../domain/map-parameters.ts';
import type { MapScale, ParameterTable, Values } from '../../domain/parameters.ts';

/**
 * Defaults are tuned on 30 m cells. Elsewhere they follow Froude similarity, lengths as the rated cell and speeds as its
 * root, so the same shape of land erodes in much the same way at any scale.
 */
const lengthScale = (scale: MapScale): number => ratedCellOf(scale) / 30;
const speedScale = (scale: MapScale): number => Math.sqrt(lengthScale(scale));

export const STORM_PARAMETERS = {
  raining: { label: 'Rain', default: true, help: 'Turns the rain on or off.' },
  rainMmPerHour: {
    label: 'Rain rate',
    unit: 'mm/h',
    min: 0,
    max: 5000,
    wide: true,
    default: (scale) => 200 * speedScale(scale),
    help: 'Rain on all land. None soaks in.',
  },
  evaporationMmPerHour: {
    label: 'Evaporation',
    unit: 'mm/h',
    min: 0,
    max: 5000,
    wide: true,
    default: (scale) => 5 * speedScale(scale),
    help: 'The depth that every wet cell loses.',
  },
  roughness: {
    label: 'Roughness',
    unit: 's/m^⅓',
    min: 0.01,
    max: 0.3,
    default: (scale) => 0.04 * lengthScale(scale) ** (1 / 6),
    help: 'Manning’s n. Over rougher ground, water runs slower and deeper.',
  },
  acceleration: {
    label: 'Erosion speed-up',
    unit: '×',
    min: 0,
    max: 20_000,
    wide: true,
    default: 1500,
    help: 'A real storm moves little ground, so water carries this many times more. 0 turns erosion off.',
  },
  soilErodibility: {
    label: 'Soil pick-up',
    unit: '%/step',
    min: 0,
    max: 20,
    wide: true,
    default: 2,
    help: 'The share of its spare capacity that water takes from soil.',
  },
  rockHardness: {
    label: 'Rock hardness',
    unit: '× soil',
    min: 1,
    max: 100,
    wide: true,
    default: 2,
    help: 'How many times more slowly bedrock erodes and slumps than soil.',
  },
  deposition: {
    label: 'Settling',
    unit: '%/step',
    min: 0,
    max: 50,
    wide: true,
    default: 5,
    help: 'The share of its excess load that water drops. Less spreads fans farther.',
  },
  slumping: {
    label: 'Slumping',
    unit: '%',
    min: 0,
    max: 100,
    default: 60,
    help: 'How fast ground that is too steep slides. 0 turns slumping off.',
  },
  ratedCellM: {
    label: 'Rated cell',
    unit: 'm',
    min: 0.001,
    max: 1_000_000,
    wide: true,
    default: ratedCellOf,
    help: 'The cell size that these rates are stated for. On any other, an hour cuts as much as it would on that.',
  },
} as const satisfies ParameterTable;

export type StormParameters = MapParameters & Values<typeof STORM_PARAMETERS>;
