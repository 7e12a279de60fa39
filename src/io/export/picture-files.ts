/** A picture or a mask as a file for each tile, in the form that its target takes. */
import { discard } from '../../core/discard.ts';
import { type Grid, georeferenceOf } from '../../core/grid.ts';
import { streamGeoTiff } from '../formats/geotiff-write.ts';
import { utf8 } from '../formats/pieces.ts';
import { type Pixels, streamPng } from '../formats/png-write.ts';
import { type Blend, channelOf, cutPixels } from './cut.ts';
import { tileStem } from './height-files.ts';
import { gridOfTile } from './layout.ts';
import { SPLAT_LAYERS } from './masks.ts';
import type { ExportPlan } from './plan.ts';
import type { ExportFile } from './zip.ts';

/** Places a picture in a GIS: the step, two rotations, and the centre of the north-west pixel. */
export function worldFile(grid: Grid): Uint8Array {
  const { origin, step } = georeferenceOf(grid);
  return utf8(`${[step[0], 0, 0, -step[1], origin[0] + step[0] / 2, origin[1] - step[1] / 2].join('\n')}\n`);
}

export function* pictureFiles(plan: ExportPlan, stem: string, whole: Pixels, blend: Blend): Generator<ExportFile> {
  const { layout, target } = plan;
  for (const tile of layout.tiles) {
    const pixels = cutPixels(whole, layout, tile, blend);
    const [name, grid] = [tileStem(stem, plan, tile), gridOfTile(layout, tile)];
    if (blend === 'weights' && target === 'unreal') {
      for (const [channel, cover] of SPLAT_LAYERS.entries()) {
        const pieces = streamPng(channelOf(pixels, channel));
        yield { name: `${tileStem(`${stem}_${cover}`, plan, tile)}.png`, pieces };
      }
    } else if (target === 'gis' && pixels.channels === 1) {
      yield { name: `${name}.tif`, pieces: streamGeoTiff(grid, pixels.data as Uint8Array) };
    } else {
      yield { name: `${name}.png`, pieces: streamPng(pixels) };
      if (target === 'gis') yield { name: `${name}.pgw`, pieces: [worldFile(grid)] };
    }
  }
  // The next layer needs the room, and its files have all been read by now.
  discard([whole.data.buffer]);
}
