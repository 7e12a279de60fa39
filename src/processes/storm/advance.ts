import { definePass, type Pass } from '../../compute/pass.ts';
import { clamp } from '../../core/math.ts';
import { columnOn } from '../../core/raster.ts';
import { trimBetween } from '../../core/row-areas.ts';
import { CELL_CONSTANTS, CELLS, emptyCell, loadCell, storeCell } from '../../domain/cells.ts';
import { MASK, pinnedSampler, unmaskedShareSampler } from '../../domain/mask.ts';
import { PAINT, PAINT_CONSTANTS, PAINT_LANES, RAINFALL_STEPS, texelFinder } from '../../domain/paint.ts';
import { carrySediment } from './carry-sediment.ts';
import { carryWater } from './carry-water.ts';
import { erode, MAX_CAPACITY, MAX_EXCHANGE } from './erode.ts';
import { evaporate } from './evaporate.ts';
import { FACES, FLOW_UNITS, NEIGHBOUR_X, NEIGHBOUR_Y } from './faces.ts';
import { outflow } from './outflow.ts';
import { rain } from './rain.ts';
import { loadFlows } from './speed.ts';
import { STAGE_COUNTERS, STAGE_UNIFORMS, type StageContext, type StageCounter, type StormStage } from './stage.ts';
import { SEA_FLOOR_SHIFT, talus } from './talus.ts';

/**
 * In this order no stage reads from a neighbour what an earlier stage changes, so fusing them changes nothing. Erosion
 * and talus both read the neighbours' ground, so a step has only one of them.
 */
function stagesWith(shaping: StormStage): StormStage[] {
  return [carrySediment, shaping, carryWater, rain, evaporate, outflow];
}

const fields = {
  cells: ['replace', CELLS],
  axisFlow: ['read', FACES],
  diagonalFlow: ['read', FACES],
  paint: ['read', PAINT],
  mask: ['read', MASK],
} as const;
export type StagePass = Pass<typeof fields, typeof STAGE_UNIFORMS, StageCounter>;

function stagePass(name: string, stages: readonly StormStage[]): StagePass {
  return definePass({
    name: `storm/${name}`,
    shader: 'storm/advance',
    defines: stages.map((stage) => stage.name.toUpperCase().replace('-', '_')),
    constants: { ...CELL_CONSTANTS, ...PAINT_CONSTANTS, FLOW_UNITS, MAX_CAPACITY, MAX_EXCHANGE, SEA_FLOOR_SHIFT },
    fields,
    uniforms: STAGE_UNIFORMS,
    counters: STAGE_COUNTERS,
    rowsPerThread: 16,
    skips: true,
    tolerance: Math.max(...stages.map((stage) => stage.tolerance)),
    twin({ cells, cellsNext, axisFlow, diagonalFlow, paint, mask, p, count, rowAreas, width, height, rect }) {
      const cell = emptyCell();
      const neighbours = Array.from({ length: 8 }, emptyCell);
      const flow = new Int32Array(8);
      const pinned = pinnedSampler(mask, { width, height });
      const [west, north, east, south] = Array.from(p.bounds);
      const raster = { width, height, wrap: p.wrap };
      const around: StageContext = {
        x: 0,
        y: 0,
        outlet: false,
        hardness: 0,
        rainfall: RAINFALL_STEPS,
        freedom: 1,
        neighbours,
        flow,
        trims: rowAreas && new Uint32Array(8),
        loose: (x, y) =>
          (p.wrap !== 0 || (x >= west && x < east)) &&
          y >= north &&
          y < south &&
          !(p.masked && pinned(columnOn(raster, x), y)),
        p,
        count,
      };
      const faces = { axisFlow, diagonalFlow, width, wrap: p.wrap };
      const texelAt = texelFinder(paint, { width, height });
      const freedomAt = unmaskedShareSampler(mask, { width, height });
      for (let y = rect.y; y < rect.y + rect.height; y++) {
        around.trims?.set(NEIGHBOUR_Y.map((south) => trimBetween(rowAreas, y, y + south)));
        const rowStarts = NEIGHBOUR_Y.map((south) => clamp(y + south, 0, height - 1) * width);
        for (let x = rect.x; x < rect.x + rect.width; x++) {
          const index = y * width + x;
          const inner = x > 0 && x < width - 1;
          for (let k = 0; k < 8; k++) {
            const column = x + NEIGHBOUR_X[k];
            loadCell(cells, rowStarts[k] + (inner ? column : columnOn(raster, column)), neighbours[k]);
          }
          loadFlows(faces, x, y, flow);
          around.x = x;
          around.y = y;
          around.outlet = x === p.outlets[0] || y === p.outlets[1] || x === p.outlets[2] || y === p.outlets[3];
          if (p.masked) around.freedom = freedomAt(x, y);
          if (p.painted) {
            const texel = 4 * texelAt(x, y);
            around.hardness = paint[texel + PAINT_LANES.hardness];
            around.rainfall = paint[texel + PAINT_LANES.rainfall] * RAINFALL_STEPS;
          }
          loadCell(cells, index, cell);
          for (const stage of stages) stage.apply(cell, around);
          storeCell(cellsNext, index, cell);
        }
      }
    },
  });
}

/** Everything that happens to the cells in a step, fused. */
export const advance = stagePass('advance', stagesWith(erode));
/** The same, with talus in erosion's place. */
export const slump = stagePass('slump', stagesWith(talus));

/** One stage a pass. */
export const separateStages: readonly StagePass[] = [...stagesWith(erode), talus].map((stage) =>
  stagePass(stage.name, [stage]),
);
