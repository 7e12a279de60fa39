/** The JSON file beside a RAW file: Unreal's three keys, and ours for what those leave unsaid. */

import { InputError } from '../../core/errors.ts';
import type { Georeference, Size } from '../../core/grid.ts';
import { parseGeoreference } from './georeference-schema.ts';
import { type ByteOrder, isCellSize, isRange, type Pair } from './raster.ts';
import { headOf, membersOf, parseJson } from './text.ts';

export const MAX_SIDECAR_BYTES = 2 ** 20;

export interface Sidecar {
  readonly size: Size;
  readonly bits?: number;
  readonly rangeM?: Pair;
  readonly cellSizeM?: Pair;
  readonly byteOrder?: ByteOrder;
  readonly southUp: boolean;
  readonly voidCode?: number;
  readonly georeference?: Georeference;
}

/** By its keys, so that one which is cut short or mistyped is still reported, and other JSON is left alone. */
export function isSidecar(bytes: Uint8Array): boolean {
  const text = headOf(bytes, MAX_SIDECAR_BYTES);
  return /"(width|height|bbp)"\s*:/i.test(text) && !/"(heights|thalweg|biomes|materials|features)"\s*:/i.test(text);
}

export function readSidecar(bytes: Uint8Array): Sidecar {
  if (bytes.length > MAX_SIDECAR_BYTES)
    throw new InputError('Its sidecar is over 1 MB, so it is not one. Move it away.');
  const members = membersOf(parseJson(bytes, 'Its sidecar'));
  const optional = <T>(key: string, wanted: string, valid: (value: unknown) => boolean): T | undefined => {
    const given = members.get(key.toLowerCase());
    const value = typeof given === 'string' ? given.toLowerCase() : given;
    if (value === undefined || valid(value)) return value as T | undefined;
    throw new InputError(`Its sidecar's ${key} must be ${wanted}. Correct it, or move the sidecar away.`);
  };
  const choice = <T>(key: string, choices: readonly T[]): T | undefined =>
    optional(key, choices.map((one) => JSON.stringify(one)).join(' or '), (value) => choices.includes(value as T));
  const [width, height] = ['width', 'height'].map((key) =>
    optional<number>(key, 'a whole number, without quotes', Number.isInteger),
  );
  if (width === undefined || height === undefined) {
    throw new InputError('Its sidecar gives no width or height. Add them, or move the sidecar away.');
  }
  return {
    size: { width, height },
    bits: choice('bbp', [8, 16, 32]) ?? choice('bpp', [8, 16, 32]),
    rangeM: optional('rangeM', 'two heights, the lower one first, with decimal points', isRange),
    cellSizeM: optional('cellSizeM', 'two lengths above zero, with decimal points', isCellSize),
    byteOrder: choice<ByteOrder>('byteOrder', ['little', 'big']),
    southUp: choice('rowOrder', ['north-first', 'south-first']) === 'south-first',
    voidCode: optional('voidCode', 'a number', Number.isFinite),
    georeference: parseGeoreference(members.get('georeference'), 'sidecar'),
  };
}
