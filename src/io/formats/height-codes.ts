/** Heights as 16-bit codes: height = min + code / 65535 × (max − min). */
import type { HeightStatistics } from '../../core/heightmap.ts';
import { checkRange, type Pair } from './raster.ts';

export const TOP_CODE = 0xffff;

/** Tiles share one, so that their edges match. */
export interface Coding {
  /** The heights of codes 0 and 65535. */
  readonly rangeM: Pair;
  readonly voidCode?: number;
  /** Cells that lie outside the range, and are written as its nearer end. */
  readonly clippedCells: number;
}

export function fitRange({ min, max, voids }: HeightStatistics): Pair {
  if (Number.isNaN(min)) return [0, 1];
  const top = max > min ? max : min + Math.max(1, Math.abs(min) * 1e-6);
  // The lowest ground takes code 1, which leaves code 0 for the voids.
  return [voids > 0 ? min - (top - min) / (TOP_CODE - 1) : min, top];
}

/** Voids get the lowest code that no ground has, so that a given range keeps its meaning. */
export function codingOf(heights: Float32Array, rangeM: Pair): Coding {
  checkRange(rangeM);
  const [minM, maxM] = rangeM;
  const codesPerM = TOP_CODE / (maxM - minM);
  const used = new Uint8Array(TOP_CODE + 1);
  let [clippedCells, voids] = [0, false];
  for (let i = 0; i < heights.length; i++) {
    const code = Math.round((heights[i] - minM) * codesPerM);
    if (code < 0 || code > TOP_CODE) clippedCells++;
    if (Number.isNaN(code)) voids = true;
    else used[Math.min(TOP_CODE, Math.max(0, code))] = 1;
  }
  return { rangeM, clippedCells, voidCode: voids ? Math.max(0, used.indexOf(0)) : undefined };
}

export function encodeHeights(heights: Float32Array, { rangeM: [minM, maxM], voidCode }: Coding): Uint16Array {
  const codes = new Uint16Array(heights.length);
  const codesPerM = TOP_CODE / (maxM - minM);
  for (let i = 0; i < heights.length; i++) {
    const code = Math.min(TOP_CODE, Math.max(0, Math.round((heights[i] - minM) * codesPerM)));
    // Ground has the voids' code only where it uses all 65,536.
    codes[i] = Number.isNaN(code) ? (voidCode ?? 0) : code + Number(code === voidCode);
  }
  return codes;
}
