/** What flows over the edges of a region, for Storm. */
import { eachCell } from '../compute/pass.ts';
import { type Grid, meanCellSizeM, type Rect, sharedRect, wholeRect } from '../core/grid.ts';
import { MAX_HEIGHT_M } from '../core/heightmap.ts';
import { cellAtShare, cellsOfRim } from '../core/surroundings.ts';
import { widthOf } from '../generation/regions/streams.ts';
import { sidesOf } from '../processes/storm/rim.ts';

/** The texels of `RIM`. Undefined where the edges are like those of any map. */
export function regionRimTable(grid: Grid, open: boolean): Float32Array | undefined {
  const { inflows = [], rims = [] } = grid.surroundings ?? {};
  if (inflows.length + rims.length === 0) return undefined;
  const longest = Math.max(grid.width, grid.height);
  const table = new Float32Array(16 * longest);
  const wordsIn = (rect: Rect): number[] =>
    sidesOf(grid, wholeRect(grid)).flatMap((side, row) => {
      const [shared, words] = [sharedRect(side, rect), [] as number[]];
      if (shared) eachCell(shared, grid.width, (_, x, y) => words.push(4 * (row * longest + x - side.x + y - side.y)));
      return words;
    });
  for (const word of wordsIn(wholeRect(grid))) table.set([0, Number(open), -MAX_HEIGHT_M], word);
  for (const rim of rims) for (const word of wordsIn(cellsOfRim(grid, rim))) table[word + 2] = rim.levelM;
  for (const { at, dischargeM3PerS } of inflows) {
    const [x, y] = cellAtShare(grid, at);
    const inset = Math.min(x, y, grid.width - 1 - x, grid.height - 1 - y);
    const reach = Math.max(Math.round(widthOf(dischargeM3PerS) / meanCellSizeM(grid) / 3), inset);
    const words = wordsIn({ x: x - reach, y: y - reach, width: 2 * reach + 1, height: 2 * reach + 1 });
    // What enters must not run straight out again.
    for (const word of words) table.set([table[word] + dischargeM3PerS / words.length, 0], word);
  }
  return table;
}
