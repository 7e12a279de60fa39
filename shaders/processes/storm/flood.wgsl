// Tops the map's water up to the steady surface.
#include domain/cells

fn cell(at: vec2i) {
  var cell = unpackCell(read_cells(at));
  if (cell.ground != VOID && (read_routes(at).x & (OUTLET | POOL)) != OUTLET) {
    let depth = (read_filled(at).x - read_surface(at).x + read_heads(at).x) * GROUND_UNITS_PER_M;
    let water = max(u32(clamp(depth, 0.0, MAX_WATER >> WATER_SHIFT)) << WATER_SHIFT, cell.water);
    count_flooded(water - cell.water);
    cell.water = water;
  }
  replace_cells(at, packCell(cell));
}
