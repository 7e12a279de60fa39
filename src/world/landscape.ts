/** A seeded coast: a mountain range, gullied slopes, a plain for fans to spread on, and the sea at 0 m. */
import type { Backend } from '../core/backend.ts';
import { FLOATS } from '../core/field.ts';
import { checkSize } from '../core/grid.ts';
import { hash, seedFrom } from '../core/hash.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { smoothstep } from '../core/math.ts';
import { fractal, noise } from '../core/noise.ts';
import { call, definePass, eachCell } from '../core/pass.ts';
import { type JobOptions, Scheduler } from '../core/scheduler.ts';

/** The longer side. It is the same at every size, so a seed is the same place in more or less detail. */
const EXTENT_M = 8000;
const GULLY_OCTAVES = 5;

/** The smooth form of the land and how mountainous it is, at a point measured in extents from the centre. */
function massif(x: number, y: number, seed: number): [height: number, rugged: number] {
  const inland = -0.92 * y - 0.39 * x + 0.17 * fractal(2.3 * x, 2.3 * y, 3, 0.5, seed);
  const rugged = smoothstep(-0.2, 0.22, inland) * (1 - 0.55 * smoothstep(0.22, 0.65, inland));
  const spurs = 1 - Math.sqrt(noise(4.1 * x + 0.7, 4.1 * y + 0.2, seed + 8) ** 2 + 0.004);
  return [0.045 * (inland + 0.3) + rugged * (0.025 + 0.115 * spurs * rugged), rugged];
}

/** Ridges that run along `fall`, patched together from jittered points: a height from −1 to 1 and its slope's sign. */
function gullies(x: number, y: number, fallX: number, fallY: number, seed: number): [height: number, slope: number] {
  let height = 0;
  let slope = 0;
  let total = 0;
  for (let k = 0; k < 9; k++) {
    const cellX = Math.floor(x) + (k % 3) - 1;
    const cellY = Math.floor(y) + Math.floor(k / 3) - 1;
    const bits = hash(cellX, cellY, seed);
    const offsetX = x - cellX - 0.25 - (bits & 0xffff) / 131072;
    const offsetY = y - cellY - 0.25 - (bits >>> 16) / 131072;
    const weight = Math.max(1.5 - offsetX * offsetX - offsetY * offsetY, 0) ** 4;
    const phase = offsetX * fallY - offsetY * fallX;
    const saw = 2 * (phase - Math.floor(phase + 0.5));
    height += weight * (1 - 2 * Math.abs(saw));
    slope -= weight * 4 * saw * (1 - Math.abs(saw));
    total += weight;
  }
  return [height / total, slope / total];
}

export const landscape = definePass({
  name: 'world/landscape',
  constants: { EXTENT_M, GULLY_OCTAVES },
  fields: { heights: ['write', FLOATS] },
  uniforms: { seed: 'u32' },
  // Metres. Each octave of gullies follows the slopes of the last, which magnifies rounding.
  tolerance: 0.25,
  twin({ heights, p, width, height, rect }) {
    eachCell(rect, width, (index, column, row) => {
      const x = (column + 0.5 - width / 2) / Math.max(width, height);
      const y = (row + 0.5 - height / 2) / Math.max(width, height);
      let [level, rugged] = massif(x, y, p.seed);
      let slopeX = (massif(x + 0.01, y, p.seed)[0] - level) / 0.01;
      let slopeY = (massif(x, y + 0.01, p.seed)[0] - level) / 0.01;
      for (let octave = 0; octave < GULLY_OCTAVES; octave++) {
        const frequency = 9 * 2 ** octave;
        const steepness = Math.sqrt(slopeX * slopeX + slopeY * slopeY + 0.01);
        const [fallX, fallY] = [slopeX / steepness, slopeY / steepness];
        const [ridge, slope] = gullies(x * frequency, y * frequency, fallX, fallY, p.seed + 16 + octave);
        const strength = 0.1 * rugged * 0.85 ** octave;
        level += (strength * (ridge - 0.5)) / frequency;
        slopeX += 5 * strength * slope * fallY;
        slopeY -= 5 * strength * slope * fallX;
      }
      heights[index] = EXTENT_M * (level + (0.0012 + 0.002 * rugged) * fractal(14 * x, 14 * y, 7, 0.48, p.seed + 32));
    });
  },
});

export interface LandscapeOptions extends JobOptions {
  readonly seed: string | number;
  readonly width: number;
  readonly height: number;
}

export async function createLandscape(backend: Backend, options: LandscapeOptions): Promise<Heightmap> {
  const { width, height } = options;
  checkSize(width, height);
  const cellSizeM = EXTENT_M / Math.max(width, height);
  const heights = await backend.createField(FLOATS, width, height);
  try {
    await new Scheduler(backend).run(
      call(landscape, { fields: { heights }, p: { seed: seedFrom(options.seed) } }),
      options,
    );
    return { grid: { width, height, cellSizeM: [cellSizeM, cellSizeM] }, heights: await backend.read(heights) };
  } finally {
    heights.destroy();
  }
}
