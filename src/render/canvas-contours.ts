import type { Size } from '../core/grid.ts';

/** Contours as short pieces, one for each square of four cells that a level crosses. The unit is a cell. */
export function contourPath(
  { width, height }: Size,
  heights: Float32Array,
  intervalM: number,
  lowestM: number,
): Path2D {
  const path = new Path2D();
  const corners = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ];
  for (let y = 0; y < height - 1; y++) {
    for (let x = 0; x < width - 1; x++) {
      const levels = corners.map(([dx, dy]) => heights[(y + dy) * width + x + dx] / intervalM);
      for (
        let level = Math.floor(Math.max(Math.min(...levels), lowestM / intervalM)) + 1;
        level <= Math.max(...levels);
        level++
      ) {
        let drawing = false;
        for (const [side, [fromX, fromY]] of corners.entries()) {
          const [[toX, toY], from, to] = [corners[(side + 1) % 4], levels[side], levels[(side + 1) % 4]];
          if (from < level === to < level) continue;
          const share = (level - from) / (to - from);
          path[drawing ? 'lineTo' : 'moveTo'](x + fromX + share * (toX - fromX), y + fromY + share * (toY - fromY));
          drawing = !drawing;
        }
      }
    }
  }
  return path;
}
