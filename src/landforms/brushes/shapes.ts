/** Stamps that need no file. */
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { fractal, noise } from '../../core/noise.ts';
import type { Picture } from './stamp.ts';

const SIDE = 256;

/** Noise that is stretched along the radii, for the ribs and ravines of a cone. */
function ribs(x: number, y: number, radius: number, count: number, seed: number): number {
  const bent = Math.max(radius, 1e-3) ** 0.8;
  const [u, v] = [(count * x) / bent, (count * y) / bent];
  return (
    Math.abs(noise(u, v, seed)) +
    0.5 * Math.abs(noise(2.1 * u, 2.1 * v, seed + 1)) +
    0.22 * Math.abs(noise(4.6 * u, 4.6 * v, seed + 2))
  );
}

/** Heights over the unit disc. */
export const SHAPES = {
  mountain(x: number, y: number): number {
    const [u, v] = [x + 0.12 * fractal(2 * x, 2 * y, 3, 0.5, 1), y + 0.12 * fractal(2 * x, 2 * y, 3, 0.5, 5)];
    const radius = Math.hypot(u, v);
    const cone = clamp(1 - radius, 0, 1);
    return cone ** 1.4 - 0.42 * cone * smoothstep(0, 0.35, radius) * ribs(u, v, radius, 1.6, 9);
  },
  volcano(x: number, y: number): number {
    const radius = Math.hypot(x, y) * (1 + 0.07 * fractal(2 * x, 2 * y, 3, 0.5, 2));
    const cone = clamp((1 - radius) / 0.86, 0, 2) ** 1.8;
    const flank = cone - 0.14 * Math.sqrt(cone) * (0.8 - ribs(x, y, radius, 4, 3));
    return Math.min(flank, 0.66 + 17 * radius ** 2);
  },
  crater(x: number, y: number): number {
    const radius = Math.hypot(x, y) * (1 + 0.05 * fractal(3 * x, 3 * y, 3, 0.5, 4));
    const apron = 0.4 * Math.exp(-6 * (radius - 0.55)) * (1 - 0.25 * ribs(x, y, radius, 4, 6));
    return Math.min(apron, mix(-0.6, 0.6, smoothstep(0.25, 0.66, radius)) + 0.3 * Math.exp(-120 * radius ** 2));
  },
  mesa(x: number, y: number): number {
    const radius = Math.hypot(x, y) * (1 + 0.3 * fractal(2.2 * x, 2.2 * y, 5, 0.55, 8));
    return 0.5 * (1 - smoothstep(0.42, 0.48, radius)) + 0.5 * clamp((0.9 - radius) / 0.45, 0, 1) ** 1.5;
  },
};

export type ShapeName = keyof typeof SHAPES;

export function drawShape(name: ShapeName): Picture {
  const across = (index: number): number => (2 * index + 1) / SIDE - 1;
  const values = new Float32Array(SIDE * SIDE).map((_, index) =>
    clamp(SHAPES[name](across(index % SIDE), across(Math.floor(index / SIDE))), -1, 1),
  );
  return { width: SIDE, height: SIDE, values };
}
