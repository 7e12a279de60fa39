// Puts what the rivers cut and laid down into the map, as explained in src/processes/ages/settle.ts.
#include domain/cells
#include domain/mask

// Times a factor in 65,536ths, rounded towards zero. The product is split, since it takes up to 47 bits.
fn stretched(amount: i32, factor: u32) -> i32 {
  let size = u32(abs(amount));
  let low = size & 0xffffu;
  return sign(amount) * i32((size >> 16u) * factor + low * (factor >> 16u) + ((low * (factor & 0xffffu)) >> 16u));
}

fn column(x: i32, firstRow: i32, endRow: i32) {
  for (var y = firstRow; y < endRow; y++) {
    let at = vec2i(x, y);
    countInRow(y);
    var cell = unpackCell(read_cells(at));
    if (cell.ground != VOID) {
      let volume = bitcast<i32>(read_gains(at).x);
      let gain = stretched(volume, stretchAt(y));
      let free = p.masked == 0u || !pinnedAt(at);
      let held = clamp(select(0, gain, free), -MAX_GROUND - cell.ground, MAX_GROUND - cell.ground);
      let dropped = min(select(0u, cell.sediment, free), u32(MAX_GROUND - cell.ground - held));
      cell.soil -= max(cell.soil - p.soil, 0) >> 2u;
      addGround(&cell, held + i32(dropped));
      count_eroded(u32(max(-gain, 0)));
      count_deposited(u32(max(gain, 0)));
      count_uplifted(u32(max(held - gain, 0)));
      count_subsided(u32(max(gain - held, 0)));
      adjust_resized(gain - volume);
      count_dried(cell.water);
      cell = Cell(cell.ground, 0u, cell.sediment - dropped, max(cell.soil, p.soil), 0u);
    }
    replace_cells(at, packCell(cell));
  }
}
