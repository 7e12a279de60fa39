import { hash, scramble, X_STEP, Y_STEP } from './hash.ts';
import { mix } from './math.ts';

function fade(t: number): number {
  return t * t * t * (t * (t * 6 - 15) + 10);
}

function corner(cellX: number, cellY: number, x: number, y: number, seed: number): number {
  const bits = hash(cellX, cellY, seed);
  return ((bits & 0xffff) / 32768 - 1) * (x - cellX) + ((bits >>> 16) / 32768 - 1) * (y - cellY);
}

/** Gradient noise with a wavelength of about 2, mostly within ±0.7. The twin of `shaders/core/noise.wgsl`. */
export function noise(x: number, y: number, seed: number): number {
  const cellX = Math.floor(x);
  const cellY = Math.floor(y);
  const across = fade(x - cellX);
  const north = mix(corner(cellX, cellY, x, y, seed), corner(cellX + 1, cellY, x, y, seed), across);
  const south = mix(corner(cellX, cellY + 1, x, y, seed), corner(cellX + 1, cellY + 1, x, y, seed), across);
  return 1.5 * mix(north, south, fade(y - cellY));
}

/** Octaves of noise, each twice as fine and `gain` as strong, and turned so that no lattice lines up with another. */
export function fractal(x: number, y: number, octaves: number, gain: number, seed: number): number {
  let sum = 0;
  for (let octave = 0, amplitude = 1, scale = 1; octave < octaves; octave++, amplitude *= gain, scale *= 2) {
    const turnedX = 0.8 * x + 0.6 * y;
    y = 0.8 * y - 0.6 * x;
    x = turnedX;
    sum += amplitude * noise(x * scale + 0.37, y * scale + 0.61, (seed + octave) | 0);
  }
  return sum;
}

function solidCorner(lattice: number, u: number, v: number, w: number): number {
  const bits = scramble(lattice);
  return ((bits & 1023) - 511.5) * u + (((bits >>> 10) & 1023) - 511.5) * v + (((bits >>> 20) & 1023) - 511.5) * w;
}

/** Gradient noise in space, for a sphere's surface. The twin of `shaders/core/solid-noise.wgsl`. */
export function solidNoise(x: number, y: number, z: number, seed: number): number {
  const u = x - Math.floor(x);
  const v = y - Math.floor(y);
  const w = z - Math.floor(z);
  const across = fade(u);
  const along = fade(v);
  const up = fade(w);
  const first = (Math.imul(Math.floor(x), X_STEP) + Math.imul(Math.floor(y), Y_STEP) + seed) | 0;
  let sum = 0;
  for (let l = 0; l < 2; l++) {
    const corner = (first + Math.imul(Math.floor(z) + l, 0x27d4eb2f)) | 0;
    const level = l ? up : 1 - up;
    sum += solidCorner(corner, u, v, w - l) * (1 - across) * (1 - along) * level;
    sum += solidCorner((corner + X_STEP) | 0, u - 1, v, w - l) * across * (1 - along) * level;
    sum += solidCorner((corner + Y_STEP) | 0, u, v - 1, w - l) * (1 - across) * along * level;
    sum += solidCorner((corner + X_STEP + Y_STEP) | 0, u - 1, v - 1, w - l) * across * along * level;
  }
  return sum * (1.5 / 512);
}

/** As `fractal`. The first octave is turned too, so a flat map cuts its lattice at a slant. */
export function solidFractal(
  place: ArrayLike<number>,
  frequency: number,
  octaves: number,
  gain: number,
  seed: number,
): number {
  let x = place[0] * frequency;
  let y = place[1] * frequency;
  let z = place[2] * frequency;
  let sum = 0;
  for (let octave = 0, amplitude = 1, scale = 1; octave < octaves; octave++, amplitude *= gain, scale *= 2) {
    const turnedX = 0.36 * x + 0.48 * y - 0.8 * z;
    const turnedY = 0.6 * y - 0.8 * x;
    z = 0.48 * x + 0.64 * y + 0.6 * z;
    x = turnedX;
    y = turnedY;
    sum += amplitude * solidNoise(x * scale + 0.37, y * scale + 0.61, z * scale + 0.23, seed + octave);
  }
  return sum;
}
