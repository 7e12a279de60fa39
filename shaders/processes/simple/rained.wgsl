#include domain/cells
#include core/wrap

const SIDES = array(vec2i(1, 0), vec2i(0, 1), vec2i(-1, 0), vec2i(0, -1));

// A cell once the tick's rain has fallen on it.
fn rainedOn(at: vec2i) -> Cell {
  var cell = unpackCell(read_cells(clampToGrid(wrapped(at))));
  cell.water += select(min(p.rain, MAX_WATER - min(cell.water, MAX_WATER)), 0u, cell.ground == VOID);
  return cell;
}

// A void is a drain at the level of the bed beside it.
fn surfaceOf(cell: Cell, beside: Cell) -> i32 {
  return select(max(cell.ground, p.seaLevel) + i32(cell.water >> WATER_SHIFT), max(beside.ground, p.seaLevel), cell.ground == VOID);
}
