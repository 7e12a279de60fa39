/** A file's figures in words, for the import dialog and the message that follows it. */
import type { HeightStatistics } from '../../core/heightmap.ts';

export const precise = new Intl.NumberFormat('en', { maximumSignificantDigits: 6 });

export function describeCells([x, y]: readonly number[]): string {
  const sides = new Set([x, y].map((side) => precise.format(Number(side.toPrecision(4)))));
  return `${[...sides].join(' × ')} m`;
}

export function describeHeights({ min, max, voids }: HeightStatistics): string {
  const range = Number.isNaN(min) ? 'none' : `${precise.format(min)} to ${precise.format(max)} m`;
  return voids > 0 ? `${range}, with ${voids.toLocaleString('en')} void cells` : range;
}
