/**
 * Ravines that run down a slope, as a pure function of place. Each corner of a lattice has stripes of its own phase, and
 * where those disagree a stripe forks. Each octave runs down the sides that the last one left, so ravines branch.
 */
import { dither, hash } from '../../core/hash.ts';
import { clamp } from '../../core/math.ts';

export const RAVINE_CONSTANTS = {
  OCTAVES: 5,
  /** Of an octave's depth, and of its frequency. */
  GAIN: 0.42,
  LACUNARITY: 2.1,
  /** How far the next octave turns towards a ravine's bed. */
  TURN: 0.75,
} as const;

/** About the sine of so many turns. A GPU's own is too rough to compare. */
function wave(turns: number): number {
  const u = turns - Math.floor(turns) - 0.5;
  return 16 * u * (Math.abs(u) - 0.5);
}

/** From about −1 in a ravine to 1 on a spur. `place` and `cell` are in wavelengths, and `down` is the way of the slope. */
export function ravinesAt(place: readonly number[], down: readonly number[], cell: number, seed: number): number {
  const { OCTAVES, GAIN, LACUNARITY, TURN } = RAVINE_CONSTANTS;
  let [x, y, downX, downY] = [place[0], place[1], down[0], down[1]];
  let [sum, depth, frequency] = [0, 1, 1];
  for (let octave = 0; octave < OCTAVES; octave++) {
    const shown = clamp(0.5 / (cell * frequency) - 1, 0, 1);
    if (shown === 0) break;
    const length = Math.sqrt(downX * downX + downY * downY + 0.02);
    const [acrossX, acrossY] = [-downY / length, downX / length];
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const [east, south] = [x - left, y - top].map((t) => t * t * (3 - 2 * t));
    let [height, lean] = [0, 0];
    for (let k = 0; k < 4; k++) {
      const [i, j] = [k & 1, k >> 1];
      const turns =
        (x - left - i) * acrossX + (y - top - j) * acrossY + dither(hash(left + i, top + j, seed + octave), 0);
      const weight = (i ? east : 1 - east) * (j ? south : 1 - south);
      height += weight * wave(turns + 0.25);
      lean += weight * wave(turns);
    }
    const size = Math.max(Math.abs(height) + Math.abs(lean), 0.6);
    sum += (shown * depth * height) / size;
    downX = downX / length + (TURN * acrossX * lean) / size;
    downY = downY / length + (TURN * acrossY * lean) / size;
    [x, y, depth, frequency] = [x * LACUNARITY + 0.37, y * LACUNARITY + 0.61, depth * GAIN, frequency * LACUNARITY];
  }
  return sum;
}
