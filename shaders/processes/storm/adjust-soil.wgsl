// Loosens rock into soil, or hardens it back, everywhere. The surface stays where it is.
#include domain/cells

fn cell(at: vec2i) {
  var cell = unpackCell(read_cells(at));
  cell.soil = clamp(cell.soil + p.addedSoil, 0, MAX_SOIL);
  replace_cells(at, packCell(cell));
}
