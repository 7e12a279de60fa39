/** Masks of the layers that processes add, and that a person paints. */
import { COVER_FULL_M, type CoverLayer } from '../../cartography/ground-cover.ts';
import { paintSampler } from '../../domain/paint.ts';
import { PAINT_RANGES } from '../../landforms/brushes/painting.ts';
import type { PaintTool } from '../../landforms/brushes/stroke.ts';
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

/** A field that has been painted, from the least that it can be to the most. */
export async function paintMask(source: MapSource, tool: PaintTool): Promise<Mask> {
  const [layer, [least, most]] = [await source.paintLayer?.(tool), PAINT_RANGES[tool]];
  const valueAt = layer ? paintSampler(layer, source.grid, 0, 1) : () => Number(tool === 'rainfall');
  const scale = `The painted ${tool}: 0 is ${least}, and 255 is ${most}.`;
  return greyMask(await groundOf(source), scale, (x, y) => (valueAt(x, y) - least) / (most - least));
}

/** Ice and debris, as `GroundCover` takes them. */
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
