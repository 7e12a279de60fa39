/** Asks the device whether it has the memory to hold a map and to draw it. */
import type { Backend } from '../compute/backend.ts';
import { OutOfMemoryError } from '../core/errors.ts';
import type { Size } from '../core/grid.ts';
import { isLarge } from '../core/grid.ts';
import { CELLS } from '../domain/cells.ts';
import { canAllocate, type FieldRequest, largestFit, workingSetOf } from '../generation/world/memory.ts';
import { hasCloseUp, MAX_LAYER_SIDE } from './surface.ts';

/** As large as the view's tables of plates and biomes, which do not grow with the map. */
const TABLES: FieldRequest = [CELLS, { width: 320, height: 256 }];

/** As large as a world's plan and first level, which do not shrink with it. */
const FIRST_LEVEL: FieldRequest = [CELLS, { width: 512, height: 448 }];

/** The view bakes 32 bytes a texel into each of its layers. */
function viewOf(size: Size): FieldRequest[] {
  const layer = { width: Math.min(size.width, MAX_LAYER_SIDE), height: Math.min(size.height, MAX_LAYER_SIDE) };
  return Array.from({ length: hasCloseUp(size) ? 4 : 2 }, () => [CELLS, layer]);
}

/** The largest round size below `size` that can be worked on and drawn, and `generated` first if it is a world. */
export function fitBelow(backend: Backend, size: Size, generated = false): Promise<Size | undefined> {
  // Only on a large map does drainage borrow Storm's memory.
  const apart = (own: Size): FieldRequest[] => Array(isLarge(own) ? 0 : 2).fill([CELLS, own]);
  const fixed = generated ? FIRST_LEVEL : TABLES;
  return largestFit(backend, size, (own) => [...workingSetOf(own), ...apart(own), ...viewOf(own), fixed]);
}

/** The view cannot ask whether it got its textures, so this asks before a map larger than `shown` takes its place. */
export async function checkMemoryForView(backend: Backend, size: Size, shown?: Size): Promise<void> {
  const needOf = (own: Size): number => viewOf(own).reduce((sum, [, { width, height }]) => sum + width * height, 0);
  if (backend.kind === 'cpu' || (shown && needOf(size) <= needOf(shown))) return;
  if (!(await canAllocate(backend, viewOf(size)))) throw new OutOfMemoryError('The GPU has no room to draw the map.');
}
