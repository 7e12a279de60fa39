#include drainage/routes

// A basin's words: its group, its level, and its group's lowest pass and the group beyond that.
// While flats are searched, the last two say when and where its lake was first reached.
const GROUP = 0u;
const LEVEL = 1u;
const PASS = 2u;
const BEYOND = 3u;

fn word(basin: u32, part: u32) -> u32 {
  return BASIN_WORDS * basin + part;
}

// Heights as integers in the same order, for atomicMin. Every height is above the key 0.
fn keyOf(height: f32) -> u32 {
  let bits = bitcast<u32>(height);
  return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn heightOf(key: u32) -> f32 {
  return bitcast<f32>(select(~key, key & 0x7fffffffu, key >= 0x80000000u));
}
