/**
 * Fits what a refinement has added to the level above it. Real ground is rough at one scale where it is rough at the
 * next, so the new relief is scaled to the old. Most of what it would change of the old is taken out again, and crests
 * get back the sharpness that wider cells lose. The figures are fitted to real maps that were averaged and refined again.
 */
import { meanCellSizeM, type Size } from '../../core/grid.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { yieldIfDue } from '../../core/time-slicer.ts';
import { cellsUnder, type Lattice, relativeTo, type Window } from './lattice.ts';
import type { Parent } from './parent.ts';
import { sampleOn } from './sample.ts';

/** Roughness is compared on blocks of this many of the upper level's cells a side. */
const BLOCK = 5;
/** The cells of the lower level around one that bear on it. */
export const FITTING_CELLS = 30;
/** The share of its effect on the upper level that new relief loses, and the most that it is magnified. */
const [BROAD_SHARE, MOST_GAIN] = [0.75, 2.8];
/** New ground keeps this share of the way up from the lowest ground around, or it would leave pits below slopes. */
const FLOOR = 0.1;

export interface Level extends Window {
  readonly heights: Float32Array;
}

interface Fit {
  /** The new relief, as a share of the upper level's roughness. */
  readonly relief: number;
  /** The share of its slope that counts as roughness, so that a smooth hillside gets gullies too. */
  readonly slope: number;
  /** How much more a cell is made to stand above those beside it, and below. */
  readonly crests: number;
  readonly hollows: number;
}

/** Soil smooths the finest scales, and the widest hold whole ranges. */
function fitFor(cellM: number, first: boolean): Fit {
  const between = (fromM: number, toM: number): number => smoothstep(Math.log(fromM), Math.log(toM), Math.log(cellM));
  const hollows = first ? 0.25 : 0.05;
  return {
    relief: mix(mix(0.38, 0.74, between(4, 25)), 1, between(70, 600)),
    slope: mix(0.02, 0.1, between(100, 1000)),
    crests: hollows + mix(0.1, 0.55, between(40, 800)),
    hollows,
  };
}

async function resampled(from: Window, values: Float32Array, to: Window, cubic = false): Promise<Float32Array> {
  await yieldIfDue();
  return sampleOn({ rect: from.rect, wrap: false }, values, relativeTo(from, to), cubic);
}

/** For each cell: its height when sharpened, the square of its roughness, and the lowest height around it. */
function survey(
  { width, height }: Size,
  z: Float32Array,
  fit: Fit,
): Record<'sharp' | 'rough' | 'lowest', Float32Array> {
  const [sharp, rough, lowest] = [0, 1, 2].map(() => new Float32Array(z.length));
  for (let y = 0, cell = 0; y < height; y++) {
    const down = y > 0 && y < height - 1 ? width : 0;
    for (let x = 0; x < width; x++, cell++) {
      const across = x > 0 && x < width - 1 ? 1 : 0;
      const bulge = z[cell] - (z[cell - across] + z[cell + across] + z[cell - down] + z[cell + down]) / 4;
      const rise = (z[cell + across] - z[cell - across]) ** 2 + (z[cell + down] - z[cell - down]) ** 2;
      sharp[cell] = z[cell] + (bulge > 0 ? fit.crests : fit.hollows) * bulge;
      rough[cell] = bulge ** 2 + fit.slope ** 2 * rise;
      let least = z[cell];
      for (let row = cell - down, k = 0; k < 3; k++, row += down)
        least = Math.min(least, z[row - across], z[row], z[row + across]);
      lowest[cell] = least;
    }
  }
  return { sharp, rough, lowest };
}

/** Changes the lower level in place. The sea and the coast stay as they are. */
export async function fitRoughness(
  { grid, seaLevelM }: Parent,
  upper: Level,
  lower: Level,
  strength: number,
): Promise<void> {
  const { heights } = lower;
  const fit = fitFor(meanCellSizeM(grid) * Math.sqrt(lower.step[0] * lower.step[1]), upper.step[0] === 1);
  const land = upper.heights.map((heightM) => Math.max(heightM, seaLevelM));
  const { sharp, rough, lowest } = survey(upper.rect, land, fit);
  const plain = await resampled(upper, land, lower, true);
  const [added, squares] = [0, 1].map(() => new Float32Array(heights.length));
  for (let cell = 0; cell < added.length; cell++) added[cell] = Math.max(heights[cell], seaLevelM) - plain[cell];
  const broad = await resampled(upper, await resampled(lower, added, upper), lower, true);
  for (let cell = 0; cell < added.length; cell++) {
    added[cell] -= BROAD_SHARE * broad[cell];
    squares[cell] = added[cell] ** 2;
  }

  // Whole blocks go round a planet.
  const across = grid.width / Math.ceil(grid.width / (BLOCK * upper.step[0]));
  const lattice: Lattice = { step: [across, BLOCK * upper.step[1]], phase: [0, 0] };
  const blocks = { ...lattice, rect: cellsUnder(lower, lattice, 1) };
  const made = await resampled(lower, squares, blocks);
  const doublings = Math.log2((upper.step[0] * upper.step[1]) / (lower.step[0] * lower.step[1])) / 2;
  const gains = (await resampled(upper, rough, blocks)).map(
    (own, block) => strength * Math.min(fit.relief * Math.sqrt((doublings * own) / (made[block] + 1e-12)), MOST_GAIN),
  );
  const [gain, floor] = [await resampled(blocks, gains, lower), await resampled(upper, lowest, lower)];
  const sharpened = await resampled(upper, sharp, lower, true);
  for (let cell = 0; cell < heights.length; cell++) {
    const aboveM = heights[cell] - seaLevelM;
    if (aboveM <= 0) continue;
    const fittedM = mix(plain[cell], sharpened[cell], Math.min(strength, 1)) + gain[cell] * added[cell];
    const leastM = floor[cell] + FLOOR * Math.max(plain[cell] - floor[cell], 0);
    heights[cell] += clamp(Math.max(fittedM, leastM) - heights[cell], -0.7 * aboveM, 2 * aboveM);
  }
}
