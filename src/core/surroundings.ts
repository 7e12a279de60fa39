/** What a region keeps of the map around it. Its places are shares of its width and height, so they hold at any size. */
import { clamp } from './math.ts';

/** As in `grid.ts`, which imports this. */
type Size = Readonly<Record<'width' | 'height', number>>;

export type Share = readonly [east: number, south: number];

/** A river that enters. */
export interface Inflow {
  readonly at: Share;
  readonly dischargeM3PerS: number;
  readonly areaM2: number;
}

/** A stretch of one edge where water leaves only above a level: a lake that goes on beyond it, or a river that enters. */
export interface HeldRim {
  readonly from: Share;
  readonly to: Share;
  readonly levelM: number;
}

export interface InheritedSite {
  readonly at: Share;
  readonly kind: string;
}

export interface Surroundings {
  /** The maps that it lies in, from the largest. The app notes the id under which it keeps each. */
  readonly trail: readonly { readonly name: string; readonly id?: string }[];
  readonly inflows: readonly Inflow[];
  readonly rims: readonly HeldRim[];
  /** What the winds bring to a square of samples, as a multiple of the mean, when they are turned so far. */
  readonly winds?: { readonly turnDeg: number; readonly values: readonly number[] };
  /** The best first. */
  readonly sites: readonly InheritedSite[];
  /** Of the largest map. How far a river wets its banks follows these, so the biomes stay as they were. */
  readonly worldScale: Readonly<Record<'extentM' | 'reliefM', number>>;
  /** The side of the parent's cells. */
  readonly parentCellM: number;
  /** The catchment at which a channel begins, for the detail of regions within it. */
  readonly channelHeadM2: number;
}

/** The cell that a place lies in, but no nearer to an edge than `inset`. */
export function cellAtShare({ width, height }: Size, [east, south]: Share, inset = 0): [x: number, y: number] {
  return [
    clamp(Math.floor(east * width), inset, width - 1 - inset),
    clamp(Math.floor(south * height), inset, height - 1 - inset),
  ];
}

export function cellsOfRim(size: Size, { from, to }: HeldRim): Size & Readonly<Record<'x' | 'y', number>> {
  const [[x, y], [east, south]] = [from, to].map((share) => cellAtShare(size, share));
  return { x, y, width: east - x + 1, height: south - y + 1 };
}
