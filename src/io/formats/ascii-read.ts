import { InputError } from '../../core/errors.ts';
import type { Georeference } from '../../core/grid.ts';
import { ALREADY_METRES, checkFileSides, type Raster, rejectOversizedHeader, within } from './raster.ts';
import { headOf } from './text.ts';
import { Tokenizer } from './tokenizer.ts';

const KEYS = [
  'ncols',
  'nrows',
  'xllcorner',
  'yllcorner',
  'xllcenter',
  'yllcenter',
  'cellsize',
  'dx',
  'dy',
  'nodata_value',
] as const;
type Key = (typeof KEYS)[number];
type Header = Partial<Record<Key, number>>;

const OTHER_SPELLINGS: ReadonlyMap<string, Key> = new Map([
  ['xllcentre', 'xllcenter'],
  ['yllcentre', 'yllcenter'],
  ['nodata', 'nodata_value'],
]);
/** Enough for any header and the start of the first row. */
const HEAD_BYTES = 4096;

export function isAsciiGrid(bytes: Uint8Array): boolean {
  return /^[\s"]*n(cols|rows)\b/im.test(headOf(bytes, HEAD_BYTES));
}

export function readAsciiGrid(bytes: Uint8Array): Raster {
  const { header } = openGrid(bytes);
  const { ncols: width, nrows: height } = header;
  if (width === undefined) throw missing('ncols');
  if (height === undefined) throw missing('nrows');
  checkFileSides(width, height);
  if (2 * width * height > bytes.length) rejectOversizedHeader(width, height);
  const georeference = georeferenceIn(header, height);

  return {
    format: 'ESRI ASCII',
    width,
    height,
    rows: (window) => within(readValues(openGrid(bytes).words, width, height), window),
    toMetres: ALREADY_METRES,
    nodata: header.nodata_value,
    georeference,
    warnings: [],
  };
}

/** The header, and the words from the first value on. */
function openGrid(bytes: Uint8Array): { header: Header; words: Tokenizer } {
  const words = new Tokenizer(bytes);
  const head = headOf(bytes, HEAD_BYTES);
  words.commasSeparate = /^[\s"]*ncols"?\s*,/im.test(head);
  const header = readHeader(words);
  // A decimal comma stands between digits, and a number has at most one.
  const firstRow = head.split(/\r\n|\r|\n/)[words.line - 1] ?? '';
  words.commasSeparate ||= /,\s|,[^\s;]*,/.test(firstRow);
  words.endHeader();
  return { header, words };
}

/** Stops before the first value. */
function readHeader(words: Tokenizer): Header {
  const header: Header = {};
  while (words.next() && !words.isNumeric()) {
    const { line } = words;
    const word = words.text().toLowerCase();
    const key = KEYS.find((known) => known === word) ?? OTHER_SPELLINGS.get(word);
    if (!key) {
      throw new InputError(
        `“${words.text().slice(0, 24)}” on line ${line} is not a key of an ESRI ASCII grid. Remove the line, or use one of ${KEYS.join(', ')}.`,
      );
    }
    if (key in header) throw new InputError(`The header gives ${key} a second time on line ${line}. Remove one.`);
    if (!words.next() || words.line !== line) {
      throw new InputError(`The header's ${key} on line ${line} has no value. Add it, or export the grid again.`);
    }
    header[key] = words.number();
    if (key === 'ncols' || key === 'nrows') words.checkCommas();
  }
  words.back();
  return header;
}

function missing(key: Key): InputError {
  return new InputError(`The ESRI ASCII header has no ${key} line. Add it, or export the grid again.`);
}

function georeferenceIn(header: Header, height: number): Georeference {
  const dx = header.dx ?? header.cellsize;
  const dy = header.dy ?? header.cellsize;
  if (dx === undefined || dy === undefined) throw missing('cellsize');
  const west = header.xllcorner ?? (header.xllcenter === undefined ? 0 : header.xllcenter - dx / 2);
  const south = header.yllcorner ?? (header.yllcenter === undefined ? 0 : header.yllcenter - dy / 2);
  return { origin: [west, south + height * dy], step: [dx, dy], frame: 'local' };
}

/** Line breaks carry no meaning, since some writers wrap long rows. */
function* readValues(words: Tokenizer, width: number, height: number): Generator<Float32Array> {
  const row = new Float32Array(width);
  const cells = width * height;
  let count = 0;
  for (let x = 0; words.next(); count++) {
    row[x++] = words.number();
    if (x < width) continue;
    x = 0;
    yield row;
  }
  if (count !== cells) {
    const remedy = count < cells ? 'It may be cut short: export it again, or correct' : 'Correct';
    throw new InputError(
      `The header promises ${width}×${height} = ${cells} values, but the file holds ${count}. ${remedy} ncols and nrows.`,
    );
  }
  words.checkCommas();
}
