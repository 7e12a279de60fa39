// The layout and the units are described in src/domain/cells.ts.
struct Cell {
  ground: i32,
  water: u32,
  sediment: u32,
  soil: i32,
  outflow: u32,
}

fn unpackCell(texel: vec4u) -> Cell {
  return Cell(bitcast<i32>(texel.x), texel.y, texel.z, i32(texel.w & MAX_SOIL), texel.w >> 24u);
}

fn packCell(cell: Cell) -> vec4u {
  return vec4u(bitcast<u32>(cell.ground), cell.water, cell.sediment, u32(cell.soil) | (cell.outflow << 24u));
}

// Moves the ground: what is laid down is soil, and soil is what goes first.
fn addGround(cell: ptr<function, Cell>, amount: i32) {
  (*cell).ground += amount;
  (*cell).soil = clamp((*cell).soil + amount, 0, MAX_SOIL);
}
