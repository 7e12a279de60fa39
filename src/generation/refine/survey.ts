/**
 * What a refinement needs to know of its parent. These change slowly, so they are worked out on the coarser grid.
 *
 * - `forms`: the slope; the curvature, which is positive in a hollow; the side of the coast, from −1 at sea to 1 on land;
 *   and the neighbour that the cell drains to, or −1.
 * - `geology`, each within about ±1: the rock's softness, its province, its outcrops, and the folds and faults of its beds.
 */

import { FLOATS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { clamp } from '../../core/math.ts';
import { solidFractal } from '../../core/noise.ts';
import { ROWS } from '../../drainage/routes.ts';
import { LANES, LEVEL_UNIFORMS, noiseError } from './level.ts';
import { AXES, placeOf } from './place.ts';
import { largestOf, meanOf, Ring } from './ring.ts';

const constants = {
  /** The sizes of a province of one rock, of an outcrop and of a fold. */
  PROVINCE_M: 2500,
  OUTCROP_M: 700,
  FOLD_M: 7000,
  /** A fault's offset as a share of a fold's height, and how narrow it is. */
  FAULT_THROW: 0.15,
  FAULT_SHARPNESS: 40,
  LEAST_SIDE: 0.15,
} as const;

export const survey = definePass({
  name: 'refine/survey',
  constants,
  fields: {
    forms: ['write', LANES],
    geology: ['write', LANES],
    surface: ['read', FLOATS],
    rows: ['read', ROWS],
    axes: ['read', AXES],
  },
  uniforms: LEVEL_UNIFORMS,
  // A fault's edge magnifies the error of its noise.
  tolerance: ({ forms, p }, field) => (field === 'geology' ? 4 * noiseError(p) : ulps(16, largestIn(forms))),
  twin(context) {
    const { forms, geology, surface, rows, axes, p, width, rect } = context;
    const { PROVINCE_M, OUTCROP_M, FOLD_M, FAULT_THROW, FAULT_SHARPNESS, LEAST_SIDE } = constants;
    const ring = new Ring(context);
    const province = Math.min(p.unitM / PROVINCE_M, 0.06 * p.cellsPerUnit);
    const outcrop = Math.min(p.unitM / OUTCROP_M, 0.15 * p.cellsPerUnit);
    const fold = Math.min(p.unitM / FOLD_M, 0.03 * p.cellsPerUnit);
    eachCell(rect, width, (index, x, y) => {
      ring.moveTo(x, y);
      const land = surface[index] > p.seaLevelM;
      // Each side is measured against its own usual height, or a steep coast would grow into shallow water.
      const ownM = Math.abs(surface[index] - p.seaLevelM);
      let [sumM, count] = [ownM, 1];
      for (const cell of ring.cells) {
        if (surface[cell] > p.seaLevelM !== land) continue;
        sumM += Math.abs(surface[cell] - p.seaLevelM);
        count++;
      }
      const side = (land ? 1 : -1) * (count === 9 ? 1 : clamp((ownM * count) / (sumM + 1e-9), LEAST_SIDE, 1));
      const steepest = largestOf(ring.slopes);
      const direction = steepest > 0 ? ring.slopes.indexOf(steepest) : -1;
      forms.set([ring.steepness, -meanOf(ring.drops) * rows[4 * y + 1], side, direction], 4 * index);

      geology.fill(0, 4 * index, 4 * index + 4);
      if (!land) return;
      const place = placeOf(axes, x, y);
      const folded = [place[0] + 0.3 * place[2], place[1], 2 * place[2]];
      const fault = clamp(FAULT_SHARPNESS * solidFractal(folded.toReversed(), 0.7 * fold, 1, 1, p.seed + 85), -1, 1);
      geology[4 * index] = solidFractal(place, 1.3 * province, 3, 0.6, p.seed + 60);
      geology[4 * index + 1] = solidFractal(place, province, 2, 0.7, p.seed + 50);
      geology[4 * index + 2] = solidFractal(place, outcrop, 3, 0.8, p.seed + 70);
      geology[4 * index + 3] = solidFractal(folded, fold, 2, 0.35, p.seed + 80) + FAULT_THROW * fault;
    });
  },
});
