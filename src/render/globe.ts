/** A planet's map on the unit sphere, as in `shaders/render/sphere.wgsl`. Columns are longitudes and rows latitudes. */
import { type Vec3, vec3 } from 'wgpu-matrix';
import type { CellPoint, Size } from '../core/grid.ts';
import { clamp } from '../core/math.ts';

/** The depth of the globe's nearest point. Its far side has a negative depth, and so is clipped. */
export const GLOBE_DEPTH = 0.5;

export function onSphere({ width, height }: Size, [x, y]: CellPoint): Vec3 {
  const [east, south] = [(2 * Math.PI * (x + 0.5)) / width, (Math.PI * (y + 0.5)) / height];
  return vec3.create(Math.sin(south) * Math.cos(east), Math.sin(south) * Math.sin(east), Math.cos(south));
}

export function cellOn({ width, height }: Size, [x, y, z]: Vec3): CellPoint {
  const turns = (Math.atan2(y, x) / (2 * Math.PI) + 1) % 1;
  return [turns * width - 0.5, (Math.acos(clamp(z, -1, 1)) / Math.PI) * height - 0.5];
}

/** Right, up and towards the eye, for one who looks straight down on a cell with north up. */
export function axesAbove(size: Size, cell: CellPoint): [Vec3, Vec3, Vec3] {
  const out = onSphere(size, cell);
  const right = vec3.normalize([-out[1], out[0], 0]);
  return [right, vec3.cross(out, right), out];
}
