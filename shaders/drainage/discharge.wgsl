// Sums runoff downstream, as explained in src/drainage/discharge.ts. A total is published as its bits plus one.
#include drainage/downstream

fn prepare(at: vec2i, route: u32) {
  store_totals(indexOf(at), bitcast<u32>(read_discharge(at).x) + 1u);
}

fn arrive(at: vec2i, route: u32, donor: vec2i) -> bool {
  var sum = 0.0;
  for (var donors = donorsOf(route); donors != 0u; donors &= donors - 1u) {
    let other = neighbour(at, firstTrailingBit(donors));
    let word = load_totals(indexOf(other));
    if (word == 0u) {
      return false;
    }
    var total = bitcast<f32>(word - 1u);
    if (total < 0.0) {
      total = select(total, 0.0, has(read_routes(other).x, EXIT));
    }
    sum += total;
  }
  return swap_totals(indexOf(at), bitcast<u32>(sum + read_discharge(at).x) + 1u) == 0u;
}

fn missed(at: vec2i) -> bool {
  return load_totals(indexOf(at)) != 0u;
}

#if STORE
fn store(at: vec2i, route: u32) {
  let total = bitcast<f32>(load_totals(indexOf(at)) - 1u);
  textureStore(discharge, at, vec4f(total));
  count_closedLakes(u32(has(route, EXIT) & (total < 0.0)));
}
#endif
