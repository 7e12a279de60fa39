/** A tile's water for an engine. Each value follows from its place alone, so tiles match at their seams. */
import { COVER_SHIFT, COVERS } from '../../climate/habitat.ts';
import { meanCellSizeM, type Rect } from '../../core/grid.ts';
import { clamp, mix } from '../../core/math.ts';
import { depthOf, eachCellBeside, halfWidthOf } from '../../generation/regions/beds.ts';
import { centreOn } from '../../generation/regions/lattice.ts';
import { widthOf } from '../../generation/regions/streams.ts';
import type { MapSource } from '../export/masks-source.ts';
import type { Stream } from '../export/water-surface.ts';
import type { Vertex } from './rivers.ts';
import type { TileGround } from './source.ts';

/** Its places are counted from the centre of the first cell. */
export function streamOf(vertices: readonly Vertex[], cellM: number, id?: number): Stream {
  const line = vertices.map(([x, y, levelM, flow]) => ({
    x: x - 0.5,
    y: y - 0.5,
    levelM,
    widthM: widthOf(flow),
    depthM: depthOf(flow),
  }));
  const [first, last] = [vertices[0], vertices[vertices.length - 1]];
  const lengthM = cellM * Math.hypot(last[0] - first[0], last[1] - first[1]);
  return { line, dischargeM3PerS: last[3], slope: Math.max(first[2] - last[2], 0) / lengthM, properties: { id } };
}

/** The running water on some cells of the pyramid's lattice, with a stream for each cell of the map. */
export function streamsOn({ pyramid, settings, whole }: TileGround, rect: Rect): Stream[] {
  const { step, phase } = pyramid.lattice;
  const pieces = pyramid.streams(rect, settings.riverFlowM3PerS);
  return pieces
    .filter(({ points }) => points[0].levelM > points[points.length - 1].levelM)
    .map(({ points }) =>
      streamOf(
        points.map(({ x, y, levelM, dischargeM3PerS }) => [
          x / step[0] - phase[0] - rect.x,
          y / step[1] - phase[1] - rect.y,
          levelM,
          dischargeM3PerS,
        ]),
        meanCellSizeM(whole.grid),
      ),
    );
}

/** In metres, and NaN where it is dry. `source` has the cells of `rect`. */
export async function waterSurfaceOn(ground: TileGround, rect: Rect, source: MapSource): Promise<Float32Array> {
  const { pyramid, settings, whole } = ground;
  const { parent, lattice } = pyramid;
  const [heights, habitats] = [await source.heights(), (await source.habitats?.()) as Uint32Array];
  const levels = heights.map((_, cell) => {
    const cover = habitats[cell] >>> COVER_SHIFT;
    if (cover !== COVERS.LAKE) return cover === COVERS.OCEAN ? parent.seaLevelM : NaN;
    const [x, y] = [rect.x + (cell % rect.width), rect.y + Math.floor(cell / rect.width)];
    return parent.lakeLevelAt(centreOn(lattice, 0, x), centreOn(lattice, 1, y));
  });
  const standing = levels.slice();
  for (const { points } of pyramid.streams(rect, settings.riverFlowM3PerS)) {
    const half = halfWidthOf(parent, points[0], meanCellSizeM(whole.grid));
    eachCellBeside({ ...lattice, rect }, points, half, (cell, _, segment, along) => {
      // A stream that is narrower than a cell has no bed of its own in it.
      const ownM = half > 1 ? mix(points[segment].levelM, points[segment + 1].levelM, along) : Infinity;
      const levelM = clamp(ownM, heights[cell], heights[cell] + depthOf(points[0].dischargeM3PerS));
      if (Number.isNaN(standing[cell]) && !(levels[cell] > levelM)) levels[cell] = levelM;
    });
  }
  return levels;
}
