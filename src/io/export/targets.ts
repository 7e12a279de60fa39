/** What each program wants of an export. */
import type { ExportLayer } from './layers.ts';

export const HEIGHT_FORMATS = {
  png: { label: '16-bit PNG', coded: true },
  r16: { label: 'RAW, 16-bit', coded: true },
  r32: { label: 'RAW, 32-bit float', coded: false },
  exr: { label: 'OpenEXR, float', coded: false },
  tif: { label: 'GeoTIFF, float', coded: false },
  asc: { label: 'ESRI ASCII', coded: false },
  json: { label: 'JSON', coded: false },
} as const;
export type HeightFormat = keyof typeof HEIGHT_FORMATS;

export interface Target {
  readonly label: string;
  /** The first is the usual one. */
  readonly formats: readonly HeightFormat[];
  /** What one click gives. */
  readonly layers: readonly ExportLayer[];
  /** A picture for each, RGBA pictures of four, Terrain3D's control map, or by default the bands of a GeoTIFF. */
  readonly materials?: 'layers' | 'splats' | 'control' | 'bands';
  /** The sides that a file may have, in ascending order. Without them, any. */
  readonly sides?: readonly number[];
  /** It has one number for the size of a cell. */
  readonly squareCells?: boolean;
  readonly untiled?: boolean;
  /** Its tiles lie side by side, and repeat no row or column. */
  readonly separateTiles?: boolean;
}

const FOR_ENGINES = ['materials', 'water-surface', 'flow-map', 'splines', 'scatter'] as const;

const TABLE = {
  unreal: {
    label: 'Unreal',
    formats: ['png', 'r16'],
    layers: ['height', 'splat', ...FOR_ENGINES],
    materials: 'layers',
    sides: [505, 1009, 2017, 4033, 8129],
    squareCells: true,
    separateTiles: true,
  },
  unity: {
    label: 'Unity',
    formats: ['r16'],
    layers: ['height', 'splat', ...FOR_ENGINES],
    materials: 'splats',
    sides: [33, 65, 129, 257, 513, 1025, 2049, 4097],
  },
  godot: {
    label: 'Godot',
    formats: ['exr', 'r16'],
    layers: ['height', 'map', ...FOR_ENGINES],
    materials: 'control',
    squareCells: true,
  },
  blender: {
    label: 'Blender',
    formats: ['exr', 'png'],
    layers: ['height', 'mesh', 'splines', 'scatter'],
    materials: 'splats',
  },
  cities: {
    label: 'Cities: Skylines II',
    formats: ['png'],
    layers: ['height'],
    materials: 'layers',
    sides: [4096],
    squareCells: true,
    untiled: true,
  },
  gis: {
    label: 'GIS',
    formats: ['tif', 'asc'],
    layers: ['height', 'materials', 'water-surface', 'rivers', 'lakes', 'coast', 'sites'],
  },
} as const satisfies Record<string, Target>;

export type TargetName = keyof typeof TABLE;
export const TARGETS: Readonly<Record<TargetName, Target>> = TABLE;

const ANY_PROGRAM: Target = {
  label: 'Any program',
  formats: Object.keys(HEIGHT_FORMATS) as HeightFormat[],
  layers: ['height'],
};

export function targetOf(name: TargetName | undefined): Target {
  return name ? TARGETS[name] : ANY_PROGRAM;
}

/** The playable area of Cities: Skylines II, its usual height scale, and the level of its sea. */
export const CITY_SIDE_M = 14_336;
export const CITY_HEIGHT_M = 4096;
export const CITY_SEA_M = 511.7;
/** Terrain3D clamps its vertex spacing to these. */
export const GODOT_SPACING = { least: 0.25, most: 100 } as const;
