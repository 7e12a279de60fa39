import { hash } from './hash.ts';
import { mix } from './math.ts';

function corner(cellX: number, cellY: number, x: number, y: number, seed: number): number {
  const bits = hash(cellX, cellY, seed);
  return ((bits & 0xffff) / 32768 - 1) * (x - cellX) + ((bits >>> 16) / 32768 - 1) * (y - cellY);
}

/** Gradient noise with a wavelength of about 2, mostly within ±0.7. The twin of `shaders/core/noise.wgsl`. */
export function noise(x: number, y: number, seed: number): number {
  const cellX = Math.floor(x);
  const cellY = Math.floor(y);
  const fade = (t: number): number => t * t * t * (t * (t * 6 - 15) + 10);
  const across = fade(x - cellX);
  const north = mix(corner(cellX, cellY, x, y, seed), corner(cellX + 1, cellY, x, y, seed), across);
  const south = mix(corner(cellX, cellY + 1, x, y, seed), corner(cellX + 1, cellY + 1, x, y, seed), across);
  return 1.5 * mix(north, south, fade(y - cellY));
}

/** Octaves of noise, each twice as fine and `gain` as strong, and turned so that no lattice lines up with another. */
export function fractal(x: number, y: number, octaves: number, gain: number, seed: number): number {
  let sum = 0;
  for (let octave = 0, amplitude = 1; octave < octaves; octave++, amplitude *= gain) {
    [x, y] = [0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x];
    sum += amplitude * noise(x * 2 ** octave + 0.37, y * 2 ** octave + 0.61, (seed + octave) >>> 0);
  }
  return sum;
}
