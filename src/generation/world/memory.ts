import type { Backend } from '../../compute/backend.ts';
import { type FieldType, FLOATS } from '../../compute/field.ts';
import { Scope } from '../../compute/scope.ts';
import { TooLargeError } from '../../core/errors.ts';
import { MIN_SIDE, type Size } from '../../core/grid.ts';
import { CELLS } from '../../domain/cells.ts';

/** A field that is asked for only to see whether it is given. */
export type FieldRequest = readonly [type: FieldType, size: Size];

/** 60 bytes a cell: the most that a map takes, with Storm's state, its drainage and the view's textures of it. */
const WORKING_SET = [CELLS, CELLS, CELLS, FLOATS, FLOATS, FLOATS];
/** Smaller maps fit wherever the app runs at all. */
const SURE_CELLS = 1024 ** 2;
/** The longer sides that are offered. */
const SIDES = [32, 64, 128, ...Array.from({ length: 32 }, (_, index) => 256 * (index + 1))];

export function workingSetOf(size: Size): FieldRequest[] {
  return WORKING_SET.map((type) => [type, size]);
}

/** WebGPU does not say how much memory there is, so the only way to know is to ask for it. */
export async function canAllocate(backend: Backend, claims: readonly FieldRequest[]): Promise<boolean> {
  const scope = new Scope(backend, { width: 0, height: 0 });
  try {
    for (const [type, { width, height }] of claims) scope.own(await backend.createField(type, width, height));
    return true;
  } catch {
    // A device that is lost fails here, with its own message.
    await backend.finish();
    return false;
  } finally {
    scope.destroy();
  }
}

/** The largest round size of the same shape, below `size`, whose claims are met. */
export async function largestFit(
  backend: Backend,
  size: Size,
  claimsOf: (size: Size) => FieldRequest[] = workingSetOf,
): Promise<Size | undefined> {
  const longest = Math.max(size.width, size.height);
  let candidates = SIDES.filter((side) => side < longest).map((side): Size => {
    const [width, height] = [size.width, size.height].map((own) =>
      Math.max(Math.floor((own * side) / longest), MIN_SIDE),
    );
    return { width, height };
  });
  let best: Size | undefined;
  while (candidates.length > 0) {
    const middle = candidates.length >> 1;
    const fits = await canAllocate(backend, claimsOf(candidates[middle]));
    if (fits) best = candidates[middle];
    candidates = fits ? candidates.slice(middle + 1) : candidates.slice(0, middle);
  }
  return best;
}

/** Throws if the backend cannot hold a map of this size beside what it holds now. */
export async function checkMemory(backend: Backend, size: Size): Promise<void> {
  if (size.width * size.height <= SURE_CELLS || (await canAllocate(backend, workingSetOf(size)))) return;
  const fit = await largestFit(backend, size);
  const remedy = fit
    ? `The largest that fits now is ${fit.width}×${fit.height}`
    : 'Close other programs that use the GPU';
  throw new TooLargeError(`This device has no room for a map of ${size.width}×${size.height} cells. ${remedy}.`);
}
