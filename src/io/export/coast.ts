/** The coastlines of a map, with their lengths and the areas that they enclose. */
import { type Ring, traceLevel } from '../../cartography/contours.ts';
import { cellAreaM2, rowCellSizeM } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';

export interface Coastline extends Ring {
  /** From 1, the largest first. */
  readonly id: number;
  readonly encloses: 'land' | 'sea';
  readonly areaM2: number;
  /** Of the true shore. */
  readonly lengthM: number;
  /** Part of it runs along the map's edge or a void. */
  readonly clipped: boolean;
}

/** Ground at or below sea level is sea. Land that no sea touches has no coast. */
export function traceCoast(map: Heightmap, seaLevelM: number): Coastline[] {
  const { grid } = map;
  const rows = Array.from({ length: grid.height }, (_, row) => rowCellSizeM(grid, row));
  // The area of one column, from the north edge to the top of each row.
  const columnM2 = [0];
  for (const [row, cellSizeM] of rows.entries()) columnM2.push(columnM2[row] + cellAreaM2({ ...grid, cellSizeM }));
  const coast = traceLevel(map, seaLevelM).map((ring) => {
    const { points, closing } = ring;
    let [areaM2, lengthM] = [0, 0];
    for (let i = 1; i < points.length; i++) {
      const [[fromX, fromY], [toX, toY]] = [points[i - 1], points[i]];
      const y = (fromY + toY) / 2 + 0.5;
      const row = Math.min(Math.floor(y), grid.height - 1);
      const [east, south] = rows[row];
      areaM2 += (toX - fromX) * (columnM2[row] + (y - row) * east * south);
      if (!closing[i - 1]) lengthM += Math.hypot((toX - fromX) * east, (toY - fromY) * south);
    }
    const encloses = areaM2 > 0 ? ('land' as const) : ('sea' as const);
    return { ...ring, encloses, areaM2: Math.abs(areaM2), lengthM, clipped: closing.includes(true) };
  });
  return coast
    .filter(({ closing }) => closing.includes(false))
    .sort((a, b) => b.areaM2 - a.areaM2)
    .map((line, index) => ({ ...line, id: index + 1 }));
}
