/** Rivers as strokes on a picture of the map. */
import { type Grid, meanCellSizeM } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import { type MetrePoint, nearestShare } from '../landforms/rivers/line.ts';
import { riverWidthM } from '../landforms/rivers/parameters.ts';
import type { RiverLines } from '../landforms/rivers/river-map.ts';

/** A river too narrow to see is drawn as a line that grows with it. As `shaders/render/rivers.wgsl` has it. */
export function leastHalfWidthPixels(flow: number, riverFlow: number): number {
  return clamp(0.48 * (flow / riverFlow) ** 0.22, 0.42, 1.1);
}

/** How much of each cell the rivers cover, in 255ths. */
export function riverCover(grid: Grid, { threads, widthScale, riverFlow }: RiverLines): Uint8Array {
  const { width, height } = grid;
  const cover = new Uint8Array(width * height);
  const pixelsPerM = 1 / meanCellSizeM(grid);
  for (const { points, flows } of threads) {
    for (let i = 1; i < points.length; i++) {
      const [a, b] = [points[i - 1], points[i]] as unknown as MetrePoint[];
      if (Math.abs(a[0] - b[0]) > width / 2) continue;
      const flow = flows[i - 1];
      const half = Math.max((pixelsPerM * riverWidthM(flow, widthScale)) / 2, leastHalfWidthPixels(flow, riverFlow));
      const span = (axis: number, side: number): number[] =>
        [Math.ceil(Math.min(a[axis], b[axis]) - half - 0.5), Math.max(a[axis], b[axis]) + half + 0.5].map((edge) =>
          clamp(edge, 0, side - 1),
        );
      const [[left, right], [top, bottom]] = [span(0, width), span(1, height)];
      for (let y = top; y <= bottom; y++) {
        for (let x = left; x <= right; x++) {
          const share = nearestShare([x, y], a, b);
          const away = Math.hypot(a[0] + share * (b[0] - a[0]) - x, a[1] + share * (b[1] - a[1]) - y);
          cover[y * width + x] = Math.max(cover[y * width + x], 255 * clamp(half + 0.5 - away, 0, 1));
        }
      }
    }
  }
  return cover;
}
