// The route word is described in src/drainage/routes.ts.
#include core/wrap

const NONE = 0xffffffffu;
const WALL = -VOID_HEIGHT;

fn stepTo(k: u32) -> vec2i {
  // Two bits a neighbour, each the step plus one.
  return vec2i((vec2u(0x901au, 0x01a9u) >> vec2u(2u * k)) & vec2u(3u)) - 1;
}

fn neighbour(at: vec2i, k: u32) -> vec2i {
  return wrapped(at + stepTo(k));
}

// The cell itself stands in for a neighbour beyond the map.
fn across(at: vec2i, k: u32) -> vec2i {
  let other = neighbour(at, k);
  return select(at, other, onGrid(other));
}

fn indexOf(at: vec2i) -> u32 {
  return u32(at.y * p.size.x + at.x);
}

fn cellOf(index: u32) -> vec2i {
  return vec2i(i32(index) % p.size.x, i32(index) / p.size.x);
}

// A cell in one word with no need to divide, for queues.
fn packed(at: vec2i) -> u32 {
  return u32(at.x) | (u32(at.y) << 13u);
}

fn unpacked(word: u32) -> vec2i {
  return vec2i(vec2u(word, word >> 13u) & vec2u(0x1fffu));
}

// NONE at an outlet.
fn directionOf(route: u32) -> u32 {
  return ((route >> DIRECTION_SHIFT) & 15u) - 1u;
}

fn donorsOf(route: u32) -> u32 {
  return (route >> DONOR_SHIFT) & 255u;
}

// A resolved label without its marks.
fn basinOf(label: u32) -> u32 {
  return label & 0x3fffffffu;
}

fn has(route: u32, flags: u32) -> bool {
  return (route & flags) != 0u;
}

fn inverseLength(row: vec4f, k: u32) -> f32 {
  return select(select(row.x, row.y, (k & 2u) != 0u), row.z, (k & 1u) != 0u);
}

// A bit for each neighbour.
fn marks(a: vec4<bool>, b: vec4<bool>) -> u32 {
  return dot(vec4u(a), vec4u(1u, 2u, 4u, 8u)) + dot(vec4u(b), vec4u(16u, 32u, 64u, 128u));
}
