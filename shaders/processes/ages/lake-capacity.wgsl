// Links each cell of a lake to its exit, and once the links are resolved, sums the lake's capacity in the exit's words.
#include ages/load

fn cell(at: vec2i) {
  let route = read_routes(at).x;
#if LINK
  let inner = (route & (SUBMERGED | EXIT)) == SUBMERGED;
  store_labels(indexOf(at), select(LABEL + indexOf(at), indexOf(neighbour(at, directionOf(route) & 7u)), inner));
#else
  if (has(route, SUBMERGED)) {
    let exit = load_labels(indexOf(at)) - LABEL;
    let capacity = u32(capacityAt(at));
    if ((add_lows(exit, capacity) & u32(LOW_MASK)) + capacity > u32(LOW_MASK)) {
      add_highs(exit, 1u);
    }
  }
#endif
}
