/** Moves all ground by a function of its height: terraces, or a height curve. */

import type { FieldType } from '../../compute/field.ts';
import { definePass, eachCell, type UniformValues } from '../../compute/pass.ts';
import { largestIn, ulps, wholeUnits } from '../../compute/rounding.ts';
import { InputError } from '../../core/errors.ts';
import { MAX_HEIGHT_M } from '../../core/heightmap.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { emptyCell, GROUND_UNITS_PER_M, loadCell, NO_SEA, storeCell, toGround } from '../../domain/cells.ts';
import { unmaskedShareSampler } from '../../domain/mask.ts';
import { DAB_COUNTERS, moveGround, SCULPT_CONSTANTS, SCULPT_FIELDS } from './move.ts';

const ENTRIES = 4096;
/** What is added at each of some evenly spaced heights, in ground units. */
export const RISES: FieldType<'r32float'> = { format: 'r32float', coarse: () => ({ width: ENTRIES, height: 1 }) };

export const remap = definePass({
  name: 'brushes/remap',
  constants: { ...SCULPT_CONSTANTS, ENTRIES },
  fields: { ...SCULPT_FIELDS, rises: ['read', RISES] },
  /** The first entry's height; the rest follow 2^`spacing` ground units apart. The sea's bed stays. */
  uniforms: { low: 'i32', spacing: 'u32', seaLevel: 'i32' },
  counters: DAB_COUNTERS,
  // An interpolation of the rises, times three of the mask.
  tolerance: ({ rises }) => wholeUnits(ulps(16, largestIn(rises))),
  twin(context) {
    const { cells, cellsNext, rises, p, count, width, rect } = context;
    const [cell, freedomAt] = [emptyCell(), unmaskedShareSampler(context.mask, context)];
    eachCell(rect, width, (index, x, y) => {
      const at = clamp((loadCell(cells, index, cell).ground - p.low) / 2 ** p.spacing, 0, ENTRIES - 1);
      const rise = cell.ground > p.seaLevel ? mix(rises[Math.floor(at)], rises[Math.ceil(at)], at % 1) : 0;
      moveGround(cell, rise * freedomAt(x, y), count);
      storeCell(cellsNext, index, cell);
    });
  },
});

/** A new height for each old one, between two heights. Land outside of them moves as the nearer end does. */
export interface Remapping {
  readonly lowM: number;
  readonly highM: number;
  /** Ground at or below it stays. */
  readonly seaLevelM?: number;
  /** Both are shares of the way from low to high. */
  curve(share: number): number;
}

export function riseM({ lowM, highM, seaLevelM = -Infinity, curve }: Remapping, heightM: number): number {
  if (heightM <= seaLevelM) return 0;
  const share = clamp((heightM - lowM) / (highM - lowM) || 0, 0, 1);
  return (curve(share) - share) * (highM - lowM);
}

export function planRemap(remapping: Remapping): { p: UniformValues<typeof remap.uniforms>; rises: Float32Array } {
  const { seaLevelM, ...land } = remapping;
  const { lowM, highM } = land;
  if (!(-MAX_HEIGHT_M <= lowM && lowM <= highM && highM <= MAX_HEIGHT_M)) {
    throw new InputError(`A curve cannot span ${lowM} to ${highM} m: it must run upwards, within ±${MAX_HEIGHT_M} m.`);
  }
  const spacing = Math.max(Math.ceil(Math.log2(toGround(highM - lowM) / (ENTRIES - 1))), 0);
  const heightM = (entry: number): number => lowM + (entry * 2 ** spacing) / GROUND_UNITS_PER_M;
  const rises = new Float32Array(ENTRIES).map((_, entry) => GROUND_UNITS_PER_M * riseM(land, heightM(entry)));
  if (!rises.every(Number.isFinite)) throw new InputError('A curve must give a number at every height.');
  return {
    p: { low: toGround(lowM), spacing, seaLevel: seaLevelM === undefined ? NO_SEA : toGround(seaLevelM) },
    rises,
  };
}

/** `sharpness` is from 0, for no change, to 1, for level treads and steep risers. */
export function terraces(count: number, sharpness: number): Remapping['curve'] {
  const riser = mix(1, 0.25, sharpness);
  return (share) => {
    const [tread, part] = [Math.floor(share * count), (share * count) % 1];
    // Treads keep a little slope, so that they still drain.
    return (tread + mix(part, smoothstep(1 - riser, 1, part), 0.92 * Math.sqrt(sharpness))) / count;
  };
}

/** A smooth curve through evenly spaced values, which overshoots none of them. */
export function curveThrough(values: readonly number[]): Remapping['curve'] {
  const last = values.length - 1;
  const slopes = values.map((value, i) => {
    const [before, after] = [value - values[i - 1], values[i + 1] - value];
    if (i === 0 || i === last) return i === 0 ? after : before;
    return before * after > 0 ? (2 * before * after) / (before + after) : 0;
  });
  return (share) => {
    const i = Math.min(Math.floor(share * last), last - 1);
    const t = share * last - i;
    return mix(values[i], values[i + 1], smoothstep(0, 1, t)) + t * (1 - t) * ((1 - t) * slopes[i] - t * slopes[i + 1]);
  };
}
