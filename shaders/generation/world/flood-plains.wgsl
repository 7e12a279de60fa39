// What each stream builds beside it, as explained in src/generation/world/valley-floors.ts.
#include drainage/routes
#include refine/place

fn cell(at: vec2i) {
  let row = read_rows(vec2i(0, at.y));
  let areaKm2 = max(read_discharge(at).x, 0.0) * 1e-6;
  let levelM = max(read_filled(at).x, p.seaLevelM);
  var below = at;
  for (var step = 0; step < REACH_CELLS; step++) {
    let route = read_routes(below).x;
    below = select(neighbour(below, directionOf(route) & 7u), below, has(route, OUTLET));
  }
  let slope = (levelM - max(read_filled(below).x, p.seaLevelM)) * row.y / REACH_CELLS;
  let chance = solidFractal(placeOf(at), min(p.unitM / BASIN_M, 0.08 * p.cellsPerUnit), 2u, 0.5, p.seed + 41u);
  let flowing = f32(!has(read_routes(at).x, SEA | SUBMERGED));
  let floorM = flowing * p.floorWidth * 1000.0 * sqrt(areaKm2) * (1.0 - smoothstep(0.03, STEEPEST_FLOOR, slope)) * exp2(2.0 * chance);
  let fanM = flowing * p.fanM * smoothstep(0.1, 1.0, areaKm2) * smoothstep(0.08, 0.25, slope);
  textureStore(plains, at, vec4f(levelM, min(floorM * row.y, WIDEST_FLOOR), fanM, chance));
  textureStore(flow, at, vec4f(log2(max(areaKm2 * 1e6, row.w))));
}
