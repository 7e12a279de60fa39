/** `{"width", "height", "heights"}`, or an array of rows. Heights are metres, north row first, and null is a void. */

import { InputError } from '../../core/errors.ts';
import { parseGeoreference } from './georeference-schema.ts';
import { ALREADY_METRES, checkFileSides, isCellSize, type Raster, sampledRows } from './raster.ts';
import { headOf, membersOf, parseJson } from './text.ts';

/** The whole text is parsed at once, which takes several times its length in memory. */
const MAX_JSON_BYTES = 256e6;
const SHAPES = 'Give {"width", "height", "heights"}, or an array of rows.';
const COMMAS = 'A decimal comma would split a number in two: use decimal points.';

export function isJson(bytes: Uint8Array): boolean {
  return /^\s*(\{\s*["}]|\[\s*[[\]{"\d-])[\t\n\r -\uffff]*$/.test(headOf(bytes, 256));
}

export function readJsonField(bytes: Uint8Array): Raster {
  if (bytes.length > MAX_JSON_BYTES) {
    throw new InputError(`The JSON is over ${MAX_JSON_BYTES / 1e6} MB, which is too much to parse. Use a GeoTIFF.`);
  }
  const json = parseJson(bytes, 'The file');
  const members = membersOf(json);
  const heights = Array.isArray(json) ? json : members.get('heights');
  if (!Array.isArray(heights)) {
    if (/^Feature(Collection)?$/.test(String(members.get('type')))) {
      throw new InputError('The file is GeoJSON, which holds points, lines or areas. Open a grid of heights instead.');
    }
    if (members.get('thalweg') === 'project') {
      throw new InputError('The file is a Thalweg project. Open it as one, or in the library with openProject.');
    }
    throw new InputError(
      members.has('bbp')
        ? 'The file is the sidecar of a RAW heightmap, and holds no heights. Open the RAW file, with this one beside it.'
        : `The JSON holds no heights. ${SHAPES}`,
    );
  }
  const rows: unknown[][] | undefined = Array.isArray(heights[0]) ? heights : undefined;
  const width = members.get('width') ?? rows?.[0].length;
  const height = members.get('height') ?? rows?.length;
  if (typeof width !== 'number' || typeof height !== 'number') {
    throw new InputError(`The JSON gives no numbers for the width and height. ${SHAPES}`);
  }
  checkFileSides(width, height);
  const expected = rows ? height : width * height;
  if (heights.length !== expected) {
    const [unit, remedy] = rows ? ['rows', ''] : ['heights', heights.length > expected ? ` ${COMMAS}` : ''];
    throw new InputError(
      `A grid of ${width}×${height} cells needs ${expected} ${unit}, but the file holds ${heights.length}. Correct the width and height.${remedy}`,
    );
  }
  const odd = rows?.findIndex((row) => !Array.isArray(row) || row.length !== width) ?? -1;
  if (odd >= 0) {
    throw new InputError(`Row ${odd + 1} is not an array of ${width} heights. Make every row as long. ${COMMAS}`);
  }

  const cellSize = members.get('cellsize') ?? members.get('cellsizem');
  const sizeM = typeof cellSize === 'number' ? [cellSize, cellSize] : cellSize;
  if (sizeM !== undefined && !isCellSize(sizeM)) {
    throw new InputError(
      'The cellSize must be a length in metres above zero, or a pair of them. Correct or remove it.',
    );
  }
  const at = (cell: number): number => {
    const value = rows ? rows[Math.floor(cell / width)][cell % width] : heights[cell];
    if (typeof value === 'number' || value === null) return value ?? NaN;
    const shown = typeof value === 'object' ? 'A list or an object' : JSON.stringify(value).slice(0, 24);
    throw new InputError(
      `${shown} in row ${Math.floor(cell / width) + 1}, column ${(cell % width) + 1} is not a number. Write heights without quotes, and null for a void.`,
    );
  };
  return {
    format: 'JSON',
    width,
    height,
    rows: (window) => sampledRows(width, window, at),
    unitless: !sizeM,
    toMetres: ALREADY_METRES,
    georeference: parseGeoreference(members.get('georeference'), 'JSON'),
    cell: sizeM && { sizeM, stated: true },
    warnings: [],
  };
}
