/** What an overlay is, and the parts that they are made of. */
import { clamp, mix } from '../core/math.ts';
import type { SceneState } from './scene.ts';

/** From 0 to 255. Alpha is how much it hides the ground's own colour. */
export type Colour = readonly [red: number, green: number, blue: number, alpha: number];

/** Where a code comes from. The numbers are the shader's. */
export const SOURCES = {
  NOTHING: 0,
  FLOW: 1,
  BASIN: 2,
  LAKE: 3,
  PAINTED: 4,
  WARMTH: 5,
  BIOME: 6,
  PLATE: 7,
  HEIGHT: 8,
  SLOPE: 9,
  DEPTH: 10,
  SPEED: 11,
  LOAD: 12,
  CHANGE: 13,
  PROTECTED: 14,
} as const;

/** A row of the legend: the colours of some codes, from left to right, and labels spread evenly under them. */
export interface Key {
  readonly caption: string;
  readonly codes: readonly number[];
  readonly labels?: readonly string[];
}

export interface Overlay {
  readonly source: number;
  readonly lane?: number;
  /** It shows the water in its own way, so none is drawn over it. */
  readonly hidesWater?: boolean;
  /** The values that get the lowest code and the highest. */
  range?(viewState: SceneState): readonly [number, number];
  palette(code: number, viewState: SceneState): Colour;
  keys(range: readonly [number, number], viewState: SceneState): readonly Key[];
}

export function ramp(...stops: Colour[]): (share: number) => Colour {
  return (share) => {
    const at = clamp(share, 0, 1) * (stops.length - 1);
    const below = Math.min(Math.floor(at), stops.length - 2);
    const channel = (i: number): number => mix(stops[below][i], stops[below + 1][i], at - below);
    return [channel(0), channel(1), channel(2), channel(3)];
  };
}

export function codes(from: number, to: number, count = 64): number[] {
  return Array.from({ length: count }, (_, i) => Math.round(mix(from, to, i / (count - 1))));
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 2 });

export function ticks([low, high]: readonly [number, number], value: (tick: number) => number): string[] {
  return [low, (low + high) / 2, high].map((tick) => compact.format(value(tick)));
}

export const PAPER: Colour = [226, 222, 210, 255];
