/** Quantities as the app writes them. Simple's units are made up, so its numbers stand alone. */
import type { TerrainProcess } from '../api/maps.ts';

export const figure = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
export const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });

export function withUnit(text: string, unit: string, process: TerrainProcess): string {
  return process.teaching ? text : `${text} ${unit}`;
}

export function area(m2: number, process: TerrainProcess): string {
  if (process.teaching) return `${Math.round(m2).toLocaleString('en')} cells`;
  return m2 < 1e5 ? `${figure.format(m2)} m²` : `${figure.format(m2 / 1e6)} km²`;
}

export function length(metres: number, process: TerrainProcess): string {
  if (process.teaching) return `${figure.format(metres)} cells`;
  return metres < 1000 ? `${figure.format(metres)} m` : `${figure.format(metres / 1000)} km`;
}
