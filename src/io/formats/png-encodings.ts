/** The two ways in which web map tiles pack a height into a colour. */
import type { Georeference, Size } from '../../core/grid.ts';
import { MODEL_PROJECTED } from './georeference.ts';

/** `reds` spans every height on Earth. */
export const ENCODINGS = {
  terrarium: {
    name: 'Terrarium',
    reds: [84, 163],
    heightM: (red: number, green: number, blue: number): number => red * 256 + green + blue / 256 - 32768,
  },
  'terrain-rgb': {
    name: 'Terrain-RGB',
    reds: [0, 2],
    heightM: (red: number, green: number, blue: number): number => (red * 65536 + green * 256 + blue - 100_000) / 10,
  },
} as const;
export type Encoding = keyof typeof ENCODINGS;

/** Red is a height's leading digit, so it changes far less than green. In a picture they change alike. */
const MIN_GREEN_PER_RED = 4;
const EQUATOR_M = 2 * Math.PI * 6_378_137;

/** From neighbouring pixels, as 0xRRGGBB. Undefined for grey, and for colours that are not heights. */
export function detectEncoding(colours: readonly number[]): Encoding | undefined {
  if (colours.every((colour) => colour === (colour & 0xff) * 0x010101)) return undefined;
  const [red, green] = [16, 8].map((shift) =>
    colours.reduce(
      (sum, colour, i) => sum + Math.abs(((colour >> shift) & 0xff) - ((colours[Math.max(i - 1, 0)] >> shift) & 0xff)),
      0,
    ),
  );
  if (green < MIN_GREEN_PER_RED * red) return undefined;
  return (Object.keys(ENCODINGS) as Encoding[]).find((encoding) => {
    const [least, most] = ENCODINGS[encoding].reds;
    return colours.every((colour) => colour >> 16 >= least && colour >> 16 <= most);
  });
}

/** A name that ends in zoom, column and row, such as `11_385_803.png`, says where a tile lies. */
export function placeTile(
  name: string,
  { width, height }: Size,
): { address: string; georeference: Georeference } | undefined {
  const match = /(?:^|\D)(0|[1-9]\d?)[_-](0|[1-9]\d*)[_-](0|[1-9]\d*)(@2x)?\.png(raw)?$/i.exec(name);
  if (!match || width !== height || ![256, 512, 1024].includes(width)) return undefined;
  const [zoom, column, row] = match.slice(1, 4).map(Number);
  if (zoom > 24 || Math.max(column, row) >= 2 ** zoom) return undefined;
  const sideM = EQUATOR_M / 2 ** zoom;
  return {
    address: `${zoom}/${column}/${row}`,
    georeference: {
      origin: [column * sideM - EQUATOR_M / 2, EQUATOR_M / 2 - row * sideM],
      step: [sideM / width, sideM / width],
      frame: 'mercator',
      geoKeys: { GTModelTypeGeoKey: MODEL_PROJECTED, ProjectedCSTypeGeoKey: 3857 },
    },
  };
}
