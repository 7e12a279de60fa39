import { type CellPoint, meanCellSizeM, type Rect } from '../core/grid.ts';
import type { Pixel, Ray } from './camera.ts';
import type { OverlayName } from './overlays.ts';
import type { SceneState } from './scene.ts';

/** All that decides the picture. */
export interface ViewState extends SceneState {
  readonly overlay: OverlayName;
}

/** Where a line of sight meets the ground, and how far that is from the eye. */
export interface Hit {
  readonly cell: CellPoint;
  readonly distance: number;
}

export interface View {
  /** Notes cells that look different now. */
  invalidate(rect: Rect): void;
  /**
   * Resolves when the picture is done, with whether another frame would improve it. `hurried` allows a coarser one.
   * The state is asked for anew after every wait, since its map or drainage may have been replaced.
   */
  draw(viewState: () => ViewState, hurried: boolean): Promise<boolean>;
  pick(viewState: ViewState, pixel: Pixel): Promise<Hit | undefined>;
  /** Only a view that has 3D. */
  follow?(viewState: ViewState, ray: Ray): Promise<Hit | undefined>;
}

export function pickFromAbove({ camera, terrain: { grid } }: ViewState, pixel: Pixel): Hit | undefined {
  const [x, y] = camera.placeBelow(pixel) ?? [NaN, NaN];
  const inside = x >= -0.5 && y >= -0.5 && x <= grid.width - 0.5 && y <= grid.height - 0.5;
  return inside ? { cell: [x, y], distance: camera.distance } : undefined;
}

/** Where a place at a height is on screen. */
export function pixelOf({ camera, terrain, exaggeration }: ViewState, place: CellPoint, heightM: number): Pixel {
  return camera.project(place, (heightM * exaggeration) / meanCellSizeM(terrain.grid));
}
