// A mask has a bit for each cell that is still worth a look, so later rounds cost little. An item is one word: a run
// of rows in one column. Each edge between two cells belongs to the one that has the other as neighbour 0 to 3.
#include drainage/basins

fn maskWords() -> u32 {
  return u32(p.size.x * ((p.size.y + MASK_ROWS - 1) / MASK_ROWS));
}

fn maskTop(index: u32) -> vec2i {
  return cellOf(index) * vec2i(1, MASK_ROWS);
}

fn groupAt(at: vec2i) -> u32 {
  return load_basins(word(load_labels(indexOf(at)) - LABEL, GROUP));
}

// The cell itself stands in for a neighbour beyond the map.
fn across(at: vec2i, k: u32) -> vec2i {
  let other = neighbour(at, k);
  return select(at, other, onGrid(other));
}
