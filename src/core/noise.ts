import { hash } from './hash.ts';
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
  for (let octave = 0, amplitude = 1; octave < octaves; octave++, amplitude *= gain) {
    [x, y] = [0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x];
    sum += amplitude * noise(x * 2 ** octave + 0.37, y * 2 ** octave + 0.61, (seed + octave) >>> 0);
  }
  return sum;
}

/** Gradient noise in space, for a sphere's surface. The twin of `shaders/core/solid-noise.wgsl`. */
function solidNoise(x: number, y: number, z: number, seed: number): number {
  const [cellX, cellY, cellZ] = [Math.floor(x), Math.floor(y), Math.floor(z)];
  const [u, v, w] = [x - cellX, y - cellY, z - cellZ];
  const [across, along, up] = [fade(u), fade(v), fade(w)];
  let sum = 0;
  for (let k = 0; k < 8; k++) {
    const i = k & 1;
    const j = (k >> 1) & 1;
    const l = k >> 2;
    const bits = hash(cellX + i, cellY + j, seed + Math.imul(cellZ + l, 0x27d4eb2f));
    const slope =
      ((bits & 1023) - 511.5) * (u - i) +
      (((bits >>> 10) & 1023) - 511.5) * (v - j) +
      (((bits >>> 20) & 1023) - 511.5) * (w - l);
    sum += slope * (i ? across : 1 - across) * (j ? along : 1 - along) * (l ? up : 1 - up);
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
