/** Greedy Delaunay refinement (Garland and Heckbert): the cell furthest from the mesh becomes its next vertex. */
import Delatin from 'delatin';
import { InputError } from '../../core/errors.ts';
import type { Heightmap } from '../../core/heightmap.ts';

/**
 * Voids are meshed as a pit this deep, so their rims are the first thing refined and no triangle with ground at all
 * its corners covers one. A double still resolves a twentieth of a millimetre down there.
 */
const PIT_M = -(2 ** 36);
/** An error this large is the pit's. */
const RIM_ERROR_M = 100_000;

export interface Triangulation {
  /** A column and a row for each vertex. */
  readonly cells: Uint16Array;
  /** Counter-clockwise from above. */
  readonly indices: Uint32Array<ArrayBuffer>;
  /** The most that any cell lies above or below the mesh. */
  readonly errorM: number;
}

class Pitted extends Delatin {
  override heightAt(x: number, y: number): number {
    const heightM = this.data[this.width * y + x];
    return Number.isNaN(heightM) ? PIT_M : heightM;
  }
}

export function triangulate({ grid, heights }: Heightmap, maxErrorM: number, maxTriangles: number): Triangulation {
  const tin = new Pitted(heights, grid.width, grid.height);
  const { coords, triangles } = tin;
  // A step adds at most two triangles.
  while (tin.getMaxError() > Math.min(maxErrorM, RIM_ERROR_M) && triangles.length / 3 + 2 <= maxTriangles) tin.refine();
  if (tin.getMaxError() > RIM_ERROR_M) {
    throw new InputError(
      `The rims of this map’s voids need more than ${maxTriangles} triangles. Allow more, or export a smaller size.`,
    );
  }

  const solid = (corner: number): boolean =>
    tin.heightAt(coords[2 * triangles[corner]], coords[2 * triangles[corner] + 1]) !== PIT_M;
  const renumbered = new Int32Array(coords.length / 2).fill(-1);
  const [cells, indices] = [new Uint16Array(coords.length), new Uint32Array(triangles.length)];
  let [vertices, corners] = [0, 0];
  for (let first = 0; first < triangles.length; first += 3) {
    if (!solid(first) || !solid(first + 1) || !solid(first + 2)) continue;
    for (let corner = first; corner < first + 3; corner++) {
      const vertex = triangles[corner];
      if (renumbered[vertex] < 0) {
        cells[2 * vertices] = coords[2 * vertex];
        cells[2 * vertices + 1] = coords[2 * vertex + 1];
        renumbered[vertex] = vertices++;
      }
      indices[corners++] = renumbered[vertex];
    }
  }
  if (corners === 0) {
    throw new InputError(
      'The map has no three neighbouring cells of ground to make a mesh of. Check its nodata value.',
    );
  }
  return { cells: cells.slice(0, 2 * vertices), indices: indices.slice(0, corners), errorM: tin.getMaxError() };
}
