/** Masks of the layers that processes add. */
import { COVER_FULL_M, type CoverLayer } from '../../cartography/ground-cover.ts';
import { byteOf, figure, greyMask, groundOf, type Mask } from './masks-ground.ts';
import type { MapSource } from './masks-source.ts';

const MAKERS = { ice: 'Glaciers', debris: 'Rockfall' } as const;

export async function thicknessMask(source: MapSource, name: CoverLayer): Promise<Mask> {
  const layer = await source.coverLayer?.(name);
  const ground = await groundOf(source);
  const fullM = layer ? figure(ground.percentile(0.99, (_x, _y, index) => layer[index])) : 0;
  if (!layer || fullM === 0)
    return greyMask(ground, `All 0: the map has no ${name}. Run ${MAKERS[name]} for some.`, () => 0);
  const scale = `Metres of ${name} = (value / 255)² × ${fullM}, or more at 255.`;
  return greyMask(ground, scale, (_x, _y, index) => Math.sqrt(layer[index] / fullM));
}

/** How fully each of those layers hides the ground, in 255ths, as `shadeMap` takes them. */
export async function coversOf(source: MapSource): Promise<Partial<Record<CoverLayer, Uint8Array>>> {
  const covers: Partial<Record<CoverLayer, Uint8Array>> = {};
  for (const name of Object.keys(COVER_FULL_M) as CoverLayer[]) {
    const layer = await source.coverLayer?.(name);
    if (!layer) continue;
    covers[name] = new Uint8Array(layer.length).map((_, index) => byteOf(layer[index] / COVER_FULL_M[name]));
    source.release?.();
  }
  return covers;
}
