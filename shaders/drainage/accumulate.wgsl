// Counts the cells that drain through each cell. A thread carries its count. Where streams join, a word holds the sum so
// far and, above it, the donors that have arrived, so one addition both delivers a count and tells the last that it is.
#include drainage/downstream

const ARRIVED = 1u << 28u;

var<private> total: u32;

fn prepare(at: vec2i, route: u32) {
  textureStore(accumulation, at, vec4u(u32(!has(route, NO_GROUND))));
}

fn depart(at: vec2i) {
#if VISIT
  total = load_totals(indexOf(at));
#else
  total = 1u;
#endif
}

fn arrive(at: vec2i, route: u32, donor: vec2i) -> bool {
  var before = 0u;
  let others = countOneBits(donorsOf(route)) - 1u;
  if (others > 0u) {
    before = add_totals(indexOf(at), total + ARRIVED);
  }
  total += before % ARRIVED + u32(!has(route, NO_GROUND));
  let last = before / ARRIVED == others;
  if (last) {
    textureStore(accumulation, at, vec4u(total));
  }
  return last;
}

fn rest(at: vec2i) {
  store_totals(indexOf(at), total);
}

fn missed(at: vec2i) -> bool {
  return false;
}
