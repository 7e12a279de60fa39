// Counts the cells that drain through each cell. A word holds the count so far and, above it, the donors still
// awaited, so one addition both delivers a count and tells a donor whether it was the last.
#include drainage/downstream

const AWAITED = 1u << 28u;

fn prepare(at: vec2i, route: u32) {
  store_totals(indexOf(at), countOneBits(donorsOf(route)) * AWAITED + u32(!has(route, NO_GROUND)));
}

fn arrive(at: vec2i, route: u32, donor: vec2i) -> bool {
  return add_totals(indexOf(at), load_totals(indexOf(donor)) - AWAITED) < 2u * AWAITED;
}

fn missed(at: vec2i) -> bool {
  return false;
}

fn store(at: vec2i, route: u32) {
  textureStore(accumulation, at, vec4u(load_totals(indexOf(at))));
}
