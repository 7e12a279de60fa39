// Sums the water that stands in the hollow of one lake.
#include domain/cells

fn cell(at: vec2i) {
  if (read_basins(at).x != p.label || read_filled(at).x != p.levelM || (read_routes(at).x & SUBMERGED) == 0u) {
    return;
  }
  let cell = unpackCell(read_cells(at));
  let depth = i32(cell.water >> WATER_SHIFT);
  count_volume(u32(depth));
  if (depth >= p.wetDepth) {
    count_wet(CELL_PARTS);
    count_above(u32(max(cell.ground + depth, 0)));
    count_below(u32(max(-cell.ground - depth, 0)));
  }
}
