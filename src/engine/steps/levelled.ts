/** Where a map's shapes have set its levels, which finer detail must leave alone. */
import { eachCell } from '../../compute/pass.ts';
import type { Grid } from '../../core/grid.ts';
import { smoothstep } from '../../core/math.ts';
import { yieldIfDue } from '../../core/time-slicer.ts';
import { nearestOn } from '../../landforms/shapes/mould.ts';
import { patchesOf } from '../../landforms/shapes/patches.ts';
import { mouldOf, withHeights } from '../../landforms/shapes/plan.ts';
import { isShape, shapeOf } from './shapes.ts';
import { type Step, shownSteps } from './step.ts';

/** A shape's level part is kept as it is for so many cells more, and the detail fades in over the others. */
const [KEPT_CELLS, FADE_CELLS] = [1.5, 3];

/** 1 where a shape has set a level, and 0 away from any. */
export async function levelledOn(grid: Grid, steps: readonly Step[], wrap: boolean): Promise<Float32Array | undefined> {
  const shapes = shownSteps(steps).filter(isShape);
  if (shapes.length === 0) return undefined;
  const shares = new Float32Array(grid.width * grid.height);
  const cellM = Math.max(...grid.cellSizeM);
  for (const step of shapes) {
    const own = mouldOf(
      withHeights(shapeOf(step, grid), () => 0),
      grid,
      () => 0,
    );
    const narrow = { ...own, p: { ...own.p, sideM: [0, (KEPT_CELLS + FADE_CELLS) * cellM] } };
    const keptM = own.p.floorM + own.p.wanderM + KEPT_CELLS * cellM;
    for (const turns of wrap ? [0, -1, 1] : [0]) {
      const { line, patches } = patchesOf(grid, narrow, 0, turns);
      for (const { rect, p } of patches) {
        await yieldIfDue();
        eachCell(rect, grid.width, (cell, x, y) => {
          const { awayM } = nearestOn(line, p, (x - p.west + 0.5) * grid.cellSizeM[0], (y + 0.5) * grid.cellSizeM[1]);
          shares[cell] = Math.max(shares[cell], 1 - smoothstep(keptM, keptM + FADE_CELLS * cellM, awayM));
        });
      }
    }
  }
  return shares;
}
