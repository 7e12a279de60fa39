// Carries what is cut down the rivers, as explained in src/processes/ages/carry.ts. Each word of a load is marked when it is
// published, since either may be seen before the other. Until then a lake's exit holds the lake's capacity in them, and
// afterwards the lake's share in its label.
#include ages/load
#include drainage/downstream

const PUBLISHED = 0x80000000u;

struct Load {
  ready: bool,
  // The low word, then the high one.
  words: vec2i,
  gain: i32,
}

fn wordsAt(at: vec2i) -> vec2u {
  return vec2u(load_lows(indexOf(at)), load_highs(indexOf(at)));
}

fn carried(words: vec2i) -> vec2i {
  return vec2i(words.x & LOW_MASK, words.y + (words.x >> LOAD_BITS));
}

fn loadAt(at: vec2i, route: u32) -> Load {
  var sum = vec2u(0u);
  for (var donors = donorsOf(route); donors != 0u; donors &= donors - 1u) {
    let words = wordsAt(neighbour(at, firstTrailingBit(donors)));
    if (any(words < vec2u(PUBLISHED))) {
      return Load();
    }
    sum += words - PUBLISHED;
  }
  let load = carried(vec2i(sum));
  let most = select(select(load.x, LOW_MASK, load.y > 0), 0, has(route, SUBMERGED));
  let gain = min(select(wantedAt(at), (most >> 8u) * p.keptAtSea, has(route, SEA) && wantedAt(at) > 0), most);
  return Load(true, carried(load - vec2i(gain, 0)), gain);
}

// Long division of the load by the capacity.
fn trap(at: vec2i, start: vec2i, capacity: vec2u) -> vec2i {
  var load = start;
  var share = 0u;
  for (var bit = u32(SHARE_BITS); bit <= SHARE_BITS && share < 1u << SHARE_BITS; bit--) {
    let part = vec2u((capacity.x << bit) & u32(LOW_MASK), (capacity.y << bit) | (capacity.x >> (LOAD_BITS - bit)));
    let rest = carried(load - vec2i(part));
    load = select(load, rest, rest.y >= 0);
    share |= u32(rest.y >= 0) << bit;
  }
  store_labels(indexOf(at), share);
  return load;
}

fn arrive(at: vec2i, route: u32, donor: vec2i) -> bool {
  var load = loadAt(at, route);
  if (!load.ready) {
    return false;
  }
  if (has(route, EXIT)) {
    let capacity = wordsAt(at);
    if (any(capacity >= vec2u(PUBLISHED))) {
      return false;
    }
    load.words = trap(at, load.words, capacity);
  }
  store_highs(indexOf(at), u32(load.words.y) + PUBLISHED);
  return swap_lows(indexOf(at), u32(load.words.x) + PUBLISHED) < PUBLISHED;
}

fn prepare(at: vec2i, route: u32) {
  if (has(route, EXIT)) {
    store_lows(indexOf(at), load_lows(indexOf(at)) & u32(LOW_MASK));
  }
  if (donorsOf(route) == 0u) {
    arrive(at, route, at);
  }
}

fn missed(at: vec2i) -> bool {
  return load_lows(indexOf(at)) >= PUBLISHED;
}

#if STORE
fn store(at: vec2i, route: u32) {
  let load = loadAt(at, route);
  var gain = load.gain;
  if (has(route, SUBMERGED)) {
    let exit = select(load_labels(indexOf(at)) - LABEL, indexOf(at), has(route, EXIT));
    gain += i32(load_labels(exit)) * capacityAt(at);
  }
  textureStore(gains, at, vec4u(bitcast<u32>(gain)));
  if (has(route, OUTLET)) {
    count_leftLow(u32(load.words.x));
    count_leftHigh(u32(load.words.y));
  }
}
#endif
