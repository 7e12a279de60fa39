// Measures the cells with one label, and those of them that are under water at one level.
fn column(x: i32, firstRow: i32, endRow: i32) {
  for (var y = firstRow; y < endRow; y++) {
    let at = vec2i(x, y);
    if (read_basins(at).x != p.label) {
      continue;
    }
    let area = read_rows(vec2i(0, y)).w * p.partsPerM2;
    count_area(u32(area + 0.5));
    let depth = p.levelM - read_surface(at).x;
    if (read_filled(at).x == p.levelM && (read_routes(at).x & SUBMERGED) != 0u) {
      count_lakeArea(u32(area + 0.5));
      count_lakeVolume(u32(area * depth + 0.5));
    }
  }
}
