/**
 * The relief of bare rock, a few cells across: crags, furrows along joints, and ledges along beds that are tilted, folded
 * and faulted. Rock is bare where the ground is steep or convex, or where ice has scoured it. Soil hides most of the
 * rest, and streams wash it smooth. Only scoured ground is left with pits, which are tarns.
 */

import { FLOATS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { dither, hash } from '../../core/hash.ts';
import { mix, smoothstep } from '../../core/math.ts';
import { noise, solidFractal, solidNoise } from '../../core/noise.ts';
import { interpolate } from '../../core/raster.ts';
import { PLAN, wrappingSizeOf } from '../../domain/lookup.ts';
import { ROWS } from '../../drainage/routes.ts';
import { columnInWorld, icedAt, LEVEL_UNIFORMS, noiseError, PARENT_UNIFORMS, placeOnParent } from './level.ts';
import { AXES, placeOf } from './place.ts';
import { largestOf, meanOf, Ring } from './ring.ts';

const constants = {
  /** How much of the rock's relief shows where ice has scoured, and through soil. */
  SCOUR: 0.8,
  SOIL: 0.14,
  /** The relief is halved by what comes down from so many cells: under soil, and on bare rock. */
  BURYING_CELLS: 5,
  WASHING_CELLS: 25,
  /** In waves to a cell. */
  CRAG_FREQUENCY: 0.36,
  FOLD_HEIGHT_M: 1800,
  /** Bedded and massive rock take turns, about this thick. */
  FORMATION_M: 900,
  BED_CELLS: 2.4,
  /** Crests stand out by this much more, and streams by more still, as they would have before they were interpolated. */
  SHARPENING: 0.3,
} as const;

/** Furrows along two sets of joints, from −0.3 to 0.3. `cells` is a place in cells. */
function jointsAt(cells: readonly number[], seed: number): number {
  const [x, up, z] = [cells[0], 0.1 * cells[1] + 0.3, cells[2]];
  const wander = 0.7 * solidFractal(cells, 0.07, 1, 1, seed + 7);
  const first = solidNoise(0.24 * x + 0.18 * z + wander, up, 0.054 * x - 0.072 * z, seed + 3);
  const second = solidNoise(0.078 * x - 0.291 * z - wander, up, 0.097 * x + 0.026 * z, seed + 4);
  return 2 * Math.min(Math.abs(first), Math.abs(second), 0.3) - 0.3;
}

export const outcrops = definePass({
  name: 'refine/outcrops',
  constants,
  fields: {
    surface: ['replace', FLOATS],
    flow: ['read', FLOATS],
    forms: ['read', PLAN],
    geology: ['read', PLAN],
    rows: ['read', ROWS],
    axes: ['read', AXES],
  },
  uniforms: {
    ...LEVEL_UNIFORMS,
    ...PARENT_UNIFORMS,
    /** The height of each kind of relief, as a share of a cell. Grit differs from each cell to the next. */
    crags: 'f32',
    grit: 'f32',
    ledges: 'f32',
    crests: 'f32',
    dip: 'f32',
    iceLineM: 'f32',
  },
  // The relief is noise times a cell's side. A bed's place is a height, which includes its folds.
  tolerance: ({ surface, p }) =>
    ulps(16, largestIn(surface) + constants.FOLD_HEIGHT_M) +
    (8 * (p.crags + p.ledges) * noiseError(p) * p.unitM) / p.cellsPerUnit,
  twin(context) {
    const { surface, surfaceNext, flow, forms, geology, rows, axes, p, width, rect } = context;
    const { SCOUR, SOIL, CRAG_FREQUENCY, FOLD_HEIGHT_M, FORMATION_M, BED_CELLS } = constants;
    const [ring, parent] = [new Ring(context), wrappingSizeOf(p.parentSize, p.wrap)];
    eachCell(rect, width, (index, x, y) => {
      const heightM = surface[index];
      surfaceNext[index] = heightM;
      if (heightM <= p.seaLevelM) return;
      ring.moveTo(x, y);
      const [cellM, slope] = [1 / rows[4 * y + 1], ring.steepness];
      const [u, v] = placeOnParent(p, x, y);
      const hollow = interpolate(parent, forms, u, v, 1, 4);
      const [province, outcrop, fold] = [1, 2, 3].map((lane) => interpolate(parent, geology, u, v, lane, 4));
      const place = placeOf(axes, x, y);

      const iced = icedAt(heightM, p.iceLineM, province);
      const bare = smoothstep(
        -0.2,
        0.25,
        slope - p.bareSlope - 2.5 * hollow + 0.2 * (province + outcrop) + 0.15 * iced,
      );
      const scoured = SCOUR * iced * smoothstep(0.03, 0.2, slope) * smoothstep(-0.45, 0.3, outcrop - 4 * hollow);
      // Scree and soil gather in hollows and at the foot of a slope.
      const thin = 1 - 0.8 * smoothstep(0, 0.03, hollow);
      const rocky = Math.max(bare, thin * Math.max(scoured, SOIL * 4 ** outcrop * smoothstep(0, 0.15, slope)));
      const cells = place.map((own) => own * p.cellsPerUnit);
      const crags = solidFractal(cells, CRAG_FREQUENCY, 2, 0.55, p.levelSeed + 5) + jointsAt(cells, p.levelSeed);
      const grit = dither(hash(columnInWorld(p, x), y + p.corner[1], p.levelSeed), 0) - 0.5;

      const bedM =
        heightM + p.dip * (p.unitM * (0.5 * place[0] + 0.87 * place[2]) + FOLD_HEIGHT_M * fold) + 25 * outcrop;
      const bedded = smoothstep(-0.2, 0.3, noise(bedM / FORMATION_M, 0.3, p.seed + 90));
      const ledges =
        bedded * (0.15 + 0.85 * bare) * Math.min(slope, 0.8) * noise(bedM / (BED_CELLS * cellM), 0.37, p.levelSeed + 6);
      const crest = Math.max(meanOf(ring.drops) / cellM, 0) * Math.max(bare, 0.3);

      const areaM2 = 2 ** flow[index];
      const halving = mix(constants.BURYING_CELLS, constants.WASHING_CELLS, bare);
      const washed = 1 + (Math.max(areaM2 / rows[4 * y + 3] - 3, 0) / halving) * Math.min(areaM2 / 2 ** p.head, 1);
      const relief =
        p.crags * rocky * (0.75 + 0.25 * Math.min(slope, 1)) * crags +
        p.grit * (0.25 * thin + rocky) * Math.min(4 * slope, 1) * grit +
        p.ledges * ledges +
        p.crests * crest;
      const deepestM = -0.9 * Math.max(largestOf(ring.drops), 0) - 0.1 * iced * cellM;
      const bulgeM = meanOf(ring.drops);
      const reliefM =
        (cellM * relief) / washed + constants.SHARPENING * p.crests * (bulgeM + 1.2 * Math.min(bulgeM, 0));
      surfaceNext[index] += Math.max(reliefM, deepestM, 0.5 * (p.seaLevelM - heightM));
    });
  },
});
