import { definePass, eachCell } from '../../compute/pass.ts';
import { clamp } from '../../core/math.ts';
import { CELL_CONSTANTS, CELLS, emptyCell, loadCell, MAX_SOIL, storeCell } from '../../domain/cells.ts';

/** Loosens rock into soil, or hardens it back, everywhere. The surface stays where it is. */
export const adjustSoil = definePass({
  name: 'storm/adjust-soil',
  constants: CELL_CONSTANTS,
  fields: { cells: ['replace', CELLS] },
  uniforms: { addedSoil: 'i32' },
  tolerance: 0,
  twin({ cells, cellsNext, p, width, rect }) {
    const cell = emptyCell();
    eachCell(rect, width, (index) => {
      loadCell(cells, index, cell);
      cell.soil = clamp(cell.soil + p.addedSoil, 0, MAX_SOIL);
      storeCell(cellsNext, index, cell);
    });
  },
});
