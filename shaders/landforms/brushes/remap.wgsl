// Moves all ground by a function of its height.
#include brushes/move

fn cell(at: vec2i) {
  var cell = unpackCell(read_cells(at));
  let above = u32(max(cell.ground, p.low) - p.low);
  let entries = min(vec2u(above >> p.spacing) + vec2u(0u, 1u), vec2u(ENTRIES - 1));
  let part = f32(above & ((1u << p.spacing) - 1u)) / f32(1u << p.spacing);
  let rise = mix(read_rises(vec2i(i32(entries.x), 0)).x, read_rises(vec2i(i32(entries.y), 0)).x, part);
  moveGround(&cell, select(0.0, rise * freedomAt(at), cell.ground > p.seaLevel));
  replace_cells(at, packCell(cell));
}
