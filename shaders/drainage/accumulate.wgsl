// Counts the cells that drain through each cell. A total is published plus one, since 0 is "not yet".
#include drainage/downstream

alias Sum = u32;

fn take(sum: ptr<function, Sum>, donor: vec2i) -> bool {
  let total = load_totals(indexOf(donor));
  *sum += total - 1u;
  return total != 0u;
}

fn finish(sum: Sum, at: vec2i, route: u32) -> bool {
  let total = sum + u32(!has(route, NO_GROUND));
  let first = swap_totals(indexOf(at), total + 1u) == 0u;
  if (first) {
    textureStore(accumulation, at, vec4u(total));
  }
  return first;
}
