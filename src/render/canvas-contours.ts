import { traceLevel } from '../cartography/contours.ts';
import { type Heightmap, heightStatistics } from '../core/heightmap.ts';

/** The contours above `lowestM`, for a 2D canvas whose unit is a cell. */
export function contourPath(map: Heightmap, intervalM: number, lowestM: number): Path2D {
  const path = new Path2D();
  const { min, max } = heightStatistics(map.heights);
  for (let level = Math.floor(Math.max(min, lowestM) / intervalM) + 1; level * intervalM < max; level++) {
    for (const { points, closing } of traceLevel(map, level * intervalM)) {
      for (const [i, [x, y]] of points.entries()) path[i === 0 || closing[i - 1] ? 'moveTo' : 'lineTo'](x, y);
    }
  }
  return path;
}
