// Before the links are resolved, and after.
#include drainage/routes

fn cell(at: vec2i) {
  let route = read_routes(at).x;
  let index = indexOf(at);
#if LINK
  let ends = has(route, OUTLET) || i32(index) == p.extraOutlet;
  store_labels(index, select(indexOf(neighbour(at, directionOf(route) & 7u)), LABEL + 1u + index, ends));
#else
  textureStore(basins, at, vec4u(select(load_labels(index) - LABEL, 0u, has(route, SEA | NO_GROUND))));
#endif
}
