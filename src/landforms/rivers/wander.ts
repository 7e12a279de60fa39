import { smoothstep } from '../../core/math.ts';
import { fractal } from '../../core/noise.ts';
import type { Land } from './land.ts';
import { angleOf, type MetrePoint, spline, stations, toward } from './line.ts';

/** As shares of the map's side: how far a river may leave its curve, and how often it chooses anew. */
const LEEWAY = 0.005;
const STRIDE = 0.0045;
const SIDES = [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1];

/** A curve with small bends of its own: those of the valley floor where there is one, and elsewhere seeded ones. */
export function wander(land: Land, controls: readonly MetrePoint[], stepM: number): MetrePoint[] {
  const { extentM } = land.scale;
  const strideM = Math.max(STRIDE * extentM, 3 * land.cellM);
  const leewayM = LEEWAY * extentM;
  const curve = spline(controls, strideM);
  const along = stations(curve);
  const across = curve.map((place, i) => angleOf(curve[i - 1] ?? place, curve[i + 1] ?? place) + Math.PI / 2);
  const sides = curve.map((place, i) => {
    const whim = 1.3 * fractal(place[0] / strideM / 3, place[1] / strideM / 3, 2, 0.6, 9);
    const costOf = (side: number): number => {
      const heightM = land.heightAt(toward(place, across[i], side * leewayM));
      return heightM > land.seaM ? heightM / (0.6 * land.gentleSlope * leewayM) + (side - whim) ** 2 : Infinity;
    };
    return SIDES.reduce((best, side) => (costOf(side) < costOf(best) ? side : best), 0);
  });
  const moved = curve.map((place, i) => {
    const free =
      smoothstep(0, 2.5 * strideM, along[i]) * smoothstep(strideM, 5 * strideM, along[curve.length - 1] - along[i]);
    return toward(place, across[i], (free * leewayM * ((sides[i - 1] ?? 0) + 3 * sides[i] + (sides[i + 1] ?? 0))) / 5);
  });
  return spline(moved, stepM);
}
