import type { Backend } from '../../compute/backend.ts';
import { bytesPerTexel, type Field, type FieldType, FLOATS } from '../../compute/field.ts';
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
/** No GPU has less than this to give. */
const SURE_BYTES = 512 << 20;
/** Memory counts as paged if the extra time would move this share of it over a fast bus, and is long enough to be sure of. */
const [PAGED_SHARE, BUS_BYTES_PER_MS, LEAST_PAGING_MS] = [0.5, 16e6, 50];
const PAGING_ROUNDS = 3;
/** The longer sides that are offered. */
const SIDES = [32, 64, 128, ...Array.from({ length: 32 }, (_, index) => 256 * (index + 1))];

export function workingSetOf(size: Size): FieldRequest[] {
  return WORKING_SET.map((type) => [type, size]);
}

async function timeToTouch(backend: Backend, fields: readonly Field[]): Promise<number> {
  const start = performance.now();
  for (const field of fields) await backend.read(field, { x: 0, y: 0, width: 1, height: 1 });
  return performance.now() - start;
}

/**
 * Direct3D grants more memory than the GPU has, and moves textures in from the host's as they are used. That shows as
 * time: using each in turn takes far longer than using one as often. The first round only clears them.
 */
async function arePaged(backend: Backend, fields: readonly Field[]): Promise<boolean> {
  if (backend.software) return false;
  const bytes = fields.reduce((sum, { type, width, height }) => sum + width * height * bytesPerTexel(type.format), 0);
  if (bytes < SURE_BYTES) return false;
  await timeToTouch(backend, fields);
  const pagingMs = Math.max((PAGED_SHARE * bytes) / BUS_BYTES_PER_MS, LEAST_PAGING_MS);
  // A busy moment can spoil one round, so it takes several.
  for (let round = 0; round < PAGING_ROUNDS; round++) {
    const inTurnMs = await timeToTouch(backend, fields);
    if (inTurnMs < pagingMs) return false;
    if (inTurnMs < pagingMs + 1.25 * (await timeToTouch(backend, Array(fields.length).fill(fields.at(-1)))))
      return false;
  }
  return true;
}

/** WebGPU does not say how much memory there is, so the only way to know is to ask for it, and then to use it. */
export async function canAllocate(backend: Backend, claims: readonly FieldRequest[]): Promise<boolean> {
  const scope = new Scope(backend, { width: 0, height: 0 });
  try {
    const fields: Field[] = [];
    for (const [type, { width, height }] of claims)
      fields.push(scope.own(await backend.createField(type, width, height)));
    return !(await arePaged(backend, fields));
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
