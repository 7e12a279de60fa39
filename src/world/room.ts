import type { Backend } from '../core/backend.ts';
import { CELLS } from '../core/cells.ts';
import { InputError } from '../core/errors.ts';
import { FLOATS } from '../core/field.ts';
import { MIN_SIDE, type Size } from '../core/grid.ts';
import { scoped } from '../core/scope.ts';

/** 60 bytes a cell: the most that a map takes, with Storm's state, its drainage and the view's chart of it. */
const WORKING_SET = [CELLS, CELLS, CELLS, FLOATS, FLOATS, FLOATS];
/** Smaller maps fit wherever the app runs at all. */
const SURE_CELLS = 1024 ** 2;

/** WebGPU does not say how much memory there is, so the only way to know is to ask for it. */
function fits(backend: Backend, size: Size): Promise<boolean> {
  const reserve = scoped(backend, size, async (scope) => {
    for (const type of WORKING_SET) await scope.field(type);
  });
  return reserve.then(
    () => true,
    () => false,
  );
}

/** Throws if the backend cannot hold a map of this size beside what it holds now. */
export async function checkRoom(backend: Backend, size: Size): Promise<void> {
  if (size.width * size.height <= SURE_CELLS || (await fits(backend, size))) return;
  // A device that is lost fails here, with its own message.
  await backend.finish();
  const longest = Math.max(size.width, size.height);
  const shrunk = (side: number): Size => {
    const [width, height] = [size.width, size.height].map((own) =>
      Math.max(Math.floor((own * side) / longest), MIN_SIDE),
    );
    return { width, height };
  };
  let side = 256 * Math.ceil(longest / 256 - 1);
  while (side > 256 && !(await fits(backend, shrunk(side)))) side -= 256;
  const { width, height } = shrunk(side);
  throw new InputError(
    `This device has no room for a map of ${size.width}×${size.height} cells. The largest that fits now is ${width}×${height}.`,
  );
}
