// Sums runoff downstream, as explained in src/drainage/discharge.ts. A total is published as its bits plus one.
#include drainage/downstream

alias Sum = f32;

fn take(sum: ptr<function, Sum>, donor: vec2i) -> bool {
  let total = load_totals(indexOf(donor));
  *sum += bitcast<f32>(max(total, 1u) - 1u);
  return total != 0u;
}

fn finish(sum: Sum, at: vec2i, route: u32) -> bool {
  let total = sum + textureLoad(runoff, at, 0).x;
  let closed = has(route, EXIT) && total < 0.0;
  let first = swap_totals(indexOf(at), bitcast<u32>(select(total, 0.0, closed)) + 1u) == 0u;
  if (first) {
    textureStore(discharge, at, vec4f(total));
    count_closedLakes(u32(closed));
  }
  return first;
}
