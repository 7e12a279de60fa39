// Sums what stands on the map.
#include domain/cells

fn column(x: i32, firstRow: i32, endRow: i32) {
  for (var y = firstRow; y < endRow; y++) {
    countInRow(y);
    let cell = unpackCell(read_cells(vec2i(x, y)));
    let ground = select(cell.ground, 0, cell.ground == VOID);
    count_water(cell.water);
    count_sediment(cell.sediment);
    count_groundAbove(u32(max(ground, 0)));
    count_groundBelow(u32(max(-ground, 0)));
  }
}
