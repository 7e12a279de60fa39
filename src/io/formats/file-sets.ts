/** Sorts files that came together into heightmaps, each with its side files. */

import { InputError } from '../../core/errors.ts';
import { isArchive, unpack } from './archive.ts';
import type { InputFile } from './raster.ts';
import { extensionOf, isSideFileOf, sideKindOf, stemOf } from './side-names.ts';
import { isSidecar } from './sidecar.ts';
import { headOf } from './text.ts';

export interface FileSet extends InputFile {
  readonly sides: readonly InputFile[];
}

/** What may be a heightmap in an archive or a folder, which also hold notes, previews and shapefiles. */
const HEIGHTMAP_NAME =
  /\.(tiff?|png|exr|asc|hgt|raw|r8|r16|r32|bil|bip|bsq|flt|dat|img|dt[012]|xyz|nc4?|grd|dem|sdat|bt|ter|hf2|rst)$/i;
/** They are heightmaps only where there is nothing likelier. */
const TEXT_NAME = /\.(json|csv|txt)$/i;
/** Downloads and our own exports put quality layers, masks and pictures beside the heights. */
const LAYER_NAME =
  /(^|[_./-])(num|msk|stk|mask|matchtag|count|mad|m(in|ax)date|browse|preview|thumb(nail)?|hillshade|shade|edm|flm|hem|wbm|splat|normal|map(?=.*png$)|aspect|hand|wetness|slope|flow|wear|deposits?|curvature|occlusion|soil|water|biomes?|materials|surface)(_[a-z]+)?(_x?\d+_y?\d+)?\.\w+$/i;
const MAX_ARCHIVE_DEPTH = 2;

function isSide({ name, bytes }: InputFile): boolean {
  const kind = sideKindOf(name);
  return kind === 'sidecar' ? isSidecar(bytes) : kind !== undefined;
}

/** Whether a file in an archive or a folder is worth reading. */
export function mayBeRead(name: string): boolean {
  if (/(^|\/)(__MACOSX\/|\.)/.test(name.replace(/^\.\//, ''))) return false;
  return (
    HEIGHTMAP_NAME.test(name) ||
    TEXT_NAME.test(name) ||
    /^(zip|gz|)$/.test(extensionOf(name)) ||
    (sideKindOf(name) !== undefined && !/\.(ovr|rrd)$/i.test(name))
  );
}

/** The heightmaps among the many files of an archive or a folder, and all the side files. */
export function likelyFiles(files: readonly InputFile[]): InputFile[] {
  const sides = files.filter(isSide);
  const rest = files.filter((file) => !sides.includes(file));
  const hasHeader = ({ name }: InputFile): boolean =>
    sides.some((side) => sideKindOf(side.name) === 'header' && isSideFileOf(name, side.name));
  const grids = rest.filter(
    (file) => HEIGHTMAP_NAME.test(file.name) || (!TEXT_NAME.test(file.name) && hasHeader(file)),
  );
  const choices = [
    [...grids.filter(({ name }) => !LAYER_NAME.test(name)), ...rest.filter(({ name }) => /\.(zip|gz)$/i.test(name))],
    rest.filter(({ name, bytes }) => /\.json$/i.test(name) && /"heights"/.test(headOf(bytes, 4096))),
    grids,
    rest.filter(({ name }) => TEXT_NAME.test(name) && !/read.?me|licen[cs]e/i.test(name)),
  ];
  return [...(choices.find((choice) => choice.length > 0) ?? []), ...sides];
}

async function unpacked(files: readonly InputFile[], depth: number): Promise<InputFile[]> {
  const all: InputFile[] = [];
  for (const file of files) {
    if (!isArchive(file) || depth === MAX_ARCHIVE_DEPTH) {
      all.push(file);
      continue;
    }
    const held = all.reduce((bytes, other) => bytes + other.bytes.length, 0);
    const { files: inside, single } = await unpack(file, mayBeRead, held);
    const likely = single ? inside : likelyFiles(inside);
    if (likely.every(isSide)) {
      throw new InputError('The file is a ZIP archive with no heightmap in it. Check that it is the right download.');
    }
    all.push(...(await unpacked(likely, depth + 1)));
  }
  return all;
}

export async function fileSets(given: readonly InputFile[]): Promise<FileSet[]> {
  const files = await unpacked(given, 0);
  const sides = files.filter(isSide);
  const grids = files.filter((file) => !sides.includes(file));
  // The reader of the first file tells what it is.
  if (grids.length === 0) return [{ ...files[0], sides: [] }];
  // A side file under another name is meant for the heightmap that it came with, and one .prj may serve many tiles.
  const strays = sides.filter(({ name }) => {
    const kind = sideKindOf(name);
    if (grids.some((grid) => stemOf(grid.name) === stemOf(name) || isSideFileOf(grid.name, name))) return false;
    const handed = given.some((file) => file.name === name);
    return (kind === 'prj' && (handed || sides.length === 1)) || (handed && grids.length === 1 && kind !== 'other');
  });
  return grids.map((grid) => {
    const own = sides.filter(({ name }) => isSideFileOf(grid.name, name));
    // `hills.r16.json` goes before `hills.json`.
    return { ...grid, sides: [...own.sort((a, b) => b.name.length - a.name.length), ...strays] };
  });
}
