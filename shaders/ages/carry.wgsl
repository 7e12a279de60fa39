// Carries what is cut down the rivers, as explained in src/ages/carry.ts. Each word of a load is published plus one,
// since either may be seen before the other.
#include drainage/downstream

const LOW_MASK = (1i << LOAD_BITS) - 1;

struct Load {
  ready: bool,
  low: i32,
  high: i32,
  gain: i32,
}

fn loadAt(at: vec2i, route: u32) -> Load {
  var sum = vec2u(0u);
  for (var donors = donorsOf(route); donors != 0u; donors &= donors - 1u) {
    let donor = indexOf(neighbour(at, firstTrailingBit(donors)));
    let words = vec2u(load_lows(donor), load_highs(donor));
    if (any(words == vec2u(0u))) {
      return Load();
    }
    sum += words - 1u;
  }
  let low = i32(sum.x) & LOW_MASK;
  let high = i32(sum.y + (sum.x >> LOAD_BITS));
  let wanted = min(i32(clamp(read_change(at).x * GROUND_UNITS_PER_M, -2.0 * MAX_GROUND, f32(LOW_MASK))), LOW_MASK);
  let gain = select(min(wanted, low), wanted, high > 0);
  return Load(true, (low - gain) & LOW_MASK, high + ((low - gain) >> LOAD_BITS), gain);
}

fn prepare(at: vec2i, route: u32) {
  if (donorsOf(route) == 0u) {
    let load = loadAt(at, route);
    store_highs(indexOf(at), u32(load.high) + 1u);
    store_lows(indexOf(at), u32(load.low) + 1u);
  }
}

fn arrive(at: vec2i, route: u32, donor: vec2i) -> bool {
  let load = loadAt(at, route);
  if (!load.ready) {
    return false;
  }
  store_highs(indexOf(at), u32(load.high) + 1u);
  return swap_lows(indexOf(at), u32(load.low) + 1u) == 0u;
}

fn missed(at: vec2i) -> bool {
  return load_lows(indexOf(at)) != 0u;
}

fn store(at: vec2i, route: u32) {
  let load = loadAt(at, route);
  textureStore(gains, at, vec4u(bitcast<u32>(load.gain)));
  if (has(route, OUTLET)) {
    count_leftLow(u32(load.low));
    count_leftHigh(u32(load.high));
  }
}
