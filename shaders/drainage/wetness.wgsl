// The topographic wetness index, as explained in src/drainage/hydrology.ts.
#include drainage/routes

fn cell(at: vec2i) {
  let route = read_routes(at).x;
  let row = read_rows(vec2i(0, at.y));
  var slope = LEAST_SLOPE;
  var ways = select(1u << (directionOf(route) & 7u), donorsOf(route), directionOf(route) == NONE);
  for (; ways != 0u; ways &= ways - 1u) {
    let k = firstTrailingBit(ways);
    let other = max(read_filled(neighbour(at, k)).x, p.seaLevelM);
    slope = max(slope, abs(read_filled(at).x - other) * inverseLength(row, k));
  }
  let index = log(max(read_areas(at).x, row.w) / sqrt(row.w) / slope);
  textureStore(wetness, at, vec4f(select(index, VOID_HEIGHT, has(route, SEA | NO_GROUND))));
}
