import { FOOT_M, US_SURVEY_FOOT_M } from './georeference.ts';
import { verticalUnitM } from './projection.ts';
import type { Raster } from './raster.ts';

/** Metres in each unit that a caller can name. */
export const HEIGHT_UNITS = {
  m: 1,
  dm: 0.1,
  cm: 0.01,
  mm: 0.001,
  km: 1000,
  ft: FOOT_M,
  'us-ft': US_SURVEY_FOOT_M,
} as const;
export type HeightUnit = keyof typeof HEIGHT_UNITS;

/** How files spell them, at the start of texts such as “metres above sea level”. The first that fits is taken. */
const SPELLINGS: readonly (readonly [RegExp, HeightUnit])[] = [
  [/^(m|met(er|re)s?|m?a?m?sl)\b/, 'm'],
  [/^(dm|decimet(er|re)s?)\b/, 'dm'],
  [/^(cm|centimet(er|re)s?)\b/, 'cm'],
  [/^(mm|millimet(er|re)s?)\b/, 'mm'],
  [/^(km|kilomet(er|re)s?)\b/, 'km'],
  [/^(us ?(survey )?f(oo|ee)?t|f(oo|ee)?t ?us|survey f(oo|ee)?t)\b/, 'us-ft'],
  [/^(international )?f(oo|ee)?t\b/, 'ft'],
];

/** Metres in the unit that a file names, if it is a known one. */
export function unitNamedM(name: string): number | undefined {
  const words = name.toLowerCase().replace(/[^a-z]+/g, ' ');
  const unit = SPELLINGS.find(([spelling]) => spelling.test(words.trim()))?.[1];
  return unit && HEIGHT_UNITS[unit];
}

/** The unit of a raster's heights in metres, if its file states a known one. */
export async function statedUnitM({ heightUnit, georeference, geoKeys }: Raster): Promise<number | undefined> {
  return unitNamedM(heightUnit ?? '') ?? (await verticalUnitM(georeference?.geoKeys ?? geoKeys));
}

/** The unit of the vertical system in WKT, as it is spelt there. GDAL loses it on the way to GeoTIFF keys. */
export function verticalUnitIn(wkt: string): string | undefined {
  return /\bVERT_?CR?S\[.*?UNIT\[\s*"([^"]*)"/s.exec(wkt)?.[1];
}
