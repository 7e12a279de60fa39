/** Quantities as the app writes them. Simple's units are made up, so its numbers stand alone. */
import type { Model } from '../engine/probe.ts';

export const figure = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
export const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });

export function withUnit(text: string, unit: string, model: Model): string {
  return model === 'simple' ? text : `${text} ${unit}`;
}

export function area(m2: number, model: Model): string {
  if (model === 'simple') return `${Math.round(m2).toLocaleString('en')} cells`;
  return m2 < 1e5 ? `${figure.format(m2)} m²` : `${figure.format(m2 / 1e6)} km²`;
}

export function length(metres: number, model: Model): string {
  if (model === 'simple') return `${figure.format(metres)} cells`;
  return metres < 1000 ? `${figure.format(metres)} m` : `${figure.format(metres / 1000)} km`;
}
