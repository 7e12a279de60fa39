import { meanCellSizeM, type Point, type Rect } from '../core/grid.ts';
import type { HeightStatistics } from '../core/heightmap.ts';
import type { Chart } from '../drainage/chart.ts';
import type { Model } from '../engine/probe.ts';
import type { Terrain } from '../engine/terrain.ts';
import type { PlatePicture } from '../generation/world/plate-picture.ts';
import type { RiverMap } from '../landforms/rivers/river-map.ts';
import type { Camera, Pixel } from './camera.ts';
import type { OverlayName } from './overlays.ts';

/** The lakes are drawn from the chart. */
export type ShownRivers = Omit<RiverMap, 'lakes'>;

/** All that decides the picture. */
export interface Sight {
  readonly terrain: Terrain;
  /** Of the heights when the map was opened. */
  readonly heights: HeightStatistics;
  /** Those heights themselves. */
  readonly opened: Float32Array;
  readonly model: Model;
  readonly camera: Camera;
  /** Clockwise from north, and up from the horizon. */
  readonly sun: { readonly azimuthDeg: number; readonly elevationDeg: number };
  /** The clock by which water is seen to move. */
  readonly seconds: number;
  readonly contours: boolean;
  /** If given, water is shaded against this depth and not against a fixed one. */
  readonly deepestM?: number;
  /** If given, the ground is shown as it was opened to the left of this pixel. */
  readonly wipe?: number;
  /** How many times taller than life the ground is drawn. */
  readonly exaggeration: number;
  readonly overlay: OverlayName;
  /** Whether the ground has its biomes' colours, or those of its height. */
  readonly natural: boolean;
  /** Only a generated map has them. */
  readonly plates?: PlatePicture;
  /** The latest drainage. It may be destroyed at any wait. */
  readonly chart?: Chart;
  /** Whether the chart's rivers and lakes are drawn as water. */
  readonly rivers: boolean;
  readonly riverMap?: ShownRivers;
  /** Whether its sites and its navigable rivers are marked. */
  readonly sites: boolean;
  readonly ring?: { readonly centre: Point; readonly radiusCells: number };
}

/** Where a line of sight meets the ground, and how far that is from the eye. */
export interface Hit {
  readonly cell: Point;
  readonly distance: number;
}

export interface View {
  /** Notes cells that look different now. */
  invalidate(rect: Rect): void;
  /**
   * Resolves when the picture is done, with whether another frame would improve it. `hurried` allows a coarser one.
   * The sight is asked anew after every wait, since its map or chart may have been replaced.
   */
  draw(sight: () => Sight, hurried: boolean): Promise<boolean>;
  pick(sight: Sight, pixel: Pixel): Promise<Hit | undefined>;
}

export function pickFromAbove({ camera, terrain: { grid } }: Sight, pixel: Pixel): Hit | undefined {
  const [x, y] = camera.placeBelow(pixel) ?? [NaN, NaN];
  const inside = x >= -0.5 && y >= -0.5 && x <= grid.width - 0.5 && y <= grid.height - 0.5;
  return inside ? { cell: [x, y], distance: camera.distance } : undefined;
}

/** Where a place at a height is on screen. */
export function pixelOf({ camera, terrain, exaggeration }: Sight, place: Point, heightM: number): Pixel {
  return camera.project(place, (heightM * exaggeration) / meanCellSizeM(terrain.grid));
}
