import { InputError } from '../../core/errors.ts';
import type { Georeference, Size } from '../../core/grid.ts';
import { parseGeoreference } from './georeference-schema.ts';
import { viewOf } from './png-chunks.ts';
import { checkFileSides, damaged, isCellSize, type Pair } from './raster.ts';
import { membersOf, parseJson } from './text.ts';

export const EXR_SIGNATURE = 'v/1\x01';
export const [UINT, HALF, FLOAT] = [0, 1, 2];
export const SAVE_AS_EXR = 'Save it again as a plain EXR with ZIP compression.';

const TILED = 0x200;
const DEEP_OR_MULTIPART = 0x1800;
const MAX_NAME_BYTES = 255;
const MAX_CHANNELS = 1024;
const MAX_ATTRIBUTES = 4096;

export interface Channel {
  readonly name: string;
  readonly type: number;
  /** Of a sample. */
  readonly bytes: number;
}

export interface ExrHeader extends Size {
  /** The number of the first row. */
  readonly top: number;
  readonly channels: readonly Channel[];
  readonly compression: number;
  readonly tile?: Size;
  readonly georeference?: Georeference;
  readonly cellSizeM?: Pair;
  /** Thalweg wrote the file, so it is in metres. */
  readonly ours: boolean;
  /** Where the table of blocks starts. */
  readonly end: number;
}

/** The text up to a zero byte, and the place after that. */
function nameAt(bytes: Uint8Array, at: number): [name: string, next: number] {
  const length = bytes.subarray(at, at + MAX_NAME_BYTES + 1).indexOf(0);
  if (length < 0) throw damaged('EXR', 'its header does not end');
  return [String.fromCharCode(...bytes.subarray(at, at + length)), at + length + 1];
}

function readChannels(list: Uint8Array): Channel[] {
  const view = viewOf(list);
  const channels: Channel[] = [];
  for (let at = 0; list[at] !== 0; ) {
    const [name, next] = nameAt(list, at);
    at = next + 16;
    if (at > list.length || view.getUint32(next, true) > FLOAT || channels.length === MAX_CHANNELS) {
      throw damaged('EXR', 'its list of channels is not valid');
    }
    if (view.getInt32(next + 8, true) !== 1 || view.getInt32(next + 12, true) !== 1) {
      throw new InputError('The EXR has subsampled channels, which are not read. Save it as grey or RGB.');
    }
    channels.push({ name, type: list[next], bytes: list[next] === HALF ? 2 : 4 });
  }
  return channels;
}

export function readExrHeader(bytes: Uint8Array): ExrHeader {
  const view = viewOf(bytes);
  const attributes = new Map<string, Uint8Array>();
  let at = 8;
  for (let count = 0; bytes[at] !== 0; count++) {
    const [name, typeAt] = nameAt(bytes, at);
    const [, sizeAt] = nameAt(bytes, typeAt);
    at = sizeAt + 4 > bytes.length ? Infinity : sizeAt + 4 + view.getUint32(sizeAt, true);
    if (at >= bytes.length || count === MAX_ATTRIBUTES) throw damaged('EXR', 'its header does not end');
    attributes.set(name, bytes.subarray(sizeAt + 4, at));
  }
  const flags = view.getUint32(4, true);
  if (flags & DEEP_OR_MULTIPART) throw new InputError(`The EXR is deep or has several parts. ${SAVE_AS_EXR}`);
  const needed = (name: string, length: number): Uint8Array => {
    const value = attributes.get(name);
    if (!value || value.length < length) throw damaged('EXR', `its header has no ${name}`);
    return value;
  };
  const integers = (name: string, count: number): number[] => {
    const value = viewOf(needed(name, 4 * count));
    return Array.from({ length: count }, (_, i) => value.getInt32(4 * i, true));
  };

  const [left, top, right, bottom] = integers('dataWindow', 4);
  const [width, height] = [right - left + 1, bottom - top + 1];
  checkFileSides(width, height);
  const tile = flags & TILED ? integers('tiles', 2) : undefined;
  if (tile?.some((side) => side < 1)) throw damaged('EXR', 'its tiles have no size');
  const notes = attributes.get('thalweg');
  const members = membersOf(notes && parseJson(notes, 'Its thalweg attribute'));
  const cellSizeM = members.get('cellsizem');
  if (cellSizeM !== undefined && !isCellSize(cellSizeM)) throw damaged('EXR', 'its note of the cell size is not valid');
  return {
    width,
    height,
    top,
    channels: readChannels(needed('channels', 1)),
    compression: needed('compression', 1)[0],
    tile: tile && { width: tile[0], height: tile[1] },
    cellSizeM,
    georeference: parseGeoreference(members.get('georeference'), 'EXR'),
    ours: notes !== undefined,
    end: at + 1,
  };
}
