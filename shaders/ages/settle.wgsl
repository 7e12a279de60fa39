// Puts what the rivers cut and laid down into the map, as explained in src/ages/settle.ts.
#include core/cells
#include core/mask

fn column(x: i32, firstRow: i32, endRow: i32) {
  for (var y = firstRow; y < endRow; y++) {
    let at = vec2i(x, y);
    var cell = unpackCell(read_cells(at));
    if (cell.ground != VOID) {
      let gain = bitcast<i32>(read_gains(at).x);
      let free = p.masked == 0u || !pinnedAt(at);
      let held = clamp(select(0, gain, free), -MAX_GROUND - cell.ground, MAX_GROUND - cell.ground);
      let dropped = min(select(0u, cell.sediment, free), u32(MAX_GROUND - cell.ground - held));
      cell.soil -= max(cell.soil - p.soil, 0) >> 2u;
      addGround(&cell, held + i32(dropped));
      count_eroded(u32(max(-gain, 0)));
      count_deposited(u32(max(gain, 0)));
      count_uplifted(u32(max(held - gain, 0)));
      count_subsided(u32(max(gain - held, 0)));
      count_dried(cell.water);
      cell = Cell(cell.ground, 0u, cell.sediment - dropped, max(cell.soil, p.soil), 0u);
    }
    replace_cells(at, packCell(cell));
  }
}
