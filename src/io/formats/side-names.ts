/** Which files travel with a heightmap, by their names. */

export type SideKind = 'prj' | 'world' | 'aux' | 'mask' | 'sidecar' | 'header' | 'other';

/** The longest ending that fits is listed first. `other` are those that only GDAL's drivers read, or nobody. */
const ENDINGS: readonly (readonly [RegExp, SideKind])[] = [
  [/\.aux\.xml$/i, 'aux'],
  [/\.prj$/i, 'prj'],
  [/\.(wld|tfw|tiff?w|pgw|pngw|blw|bilw|jgw)$/i, 'world'],
  [/\.msk$/i, 'mask'],
  [/\.json$/i, 'sidecar'],
  [/\.hdr$/i, 'header'],
  [/\.(sgrd|mgrd|rdc|ref|stx|clr|ige|rrd|ovr|aux|xml)$/i, 'other'],
];
/** World files that name the format they are for. */
const WORLD_FILES_OF: Readonly<Record<string, RegExp>> = {
  t: /\.tiff?$/i,
  p: /\.png$/i,
  b: /\.bil$/i,
  j: /\.jpe?g$/i,
};

/** In lower case, without the dot. */
export function extensionOf(name: string): string {
  return /\.([^./\\]*)$/.exec(name)?.[1].toLowerCase() ?? '';
}

export function stemOf(name: string): string {
  return name.replace(/\.[^./\\]*$/, '');
}

export function sideKindOf(name: string): SideKind | undefined {
  return ENDINGS.find(([ending]) => ending.test(name))?.[1];
}

/** `hills.png` has `hills.prj` and `hills.png.aux.xml`, in any case of letters, but not `hills.tfw`. */
export function isSideFileOf(name: string, side: string): boolean {
  const [ending, kind] = ENDINGS.find(([pattern]) => pattern.test(side)) ?? [];
  if (!ending || side === name) return false;
  if (kind === 'world' && WORLD_FILES_OF[extensionOf(side)[0]]?.test(name) === false) return false;
  const owner = side.replace(ending, '').toLowerCase();
  return owner === name.toLowerCase() || (kind !== 'aux' && owner === stemOf(name).toLowerCase());
}
