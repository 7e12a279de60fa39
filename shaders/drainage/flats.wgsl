// How water crosses a flat is explained in src/drainage/flats.ts.
#include core/hash

// A bit for each diagonal neighbour that is not a step away. A block is named by its north-west cell.
fn closedDiagonals(at: vec2i) -> u32 {
  let blocks = vec4u(hash(at, 1u), hash(at - vec2i(1, 0), 1u), hash(at - 1, 1u), hash(at - vec2i(0, 1), 1u));
  return dot(vec4u((blocks & vec4u(255u)) >= vec4u(DIAGONAL_SHARE)), vec4u(2u, 8u, 32u, 128u));
}

fn lumps(at: vec2i, shift: u32) -> u32 {
  let corner = at >> vec2u(shift);
  let far = vec2u(at) & vec2u((1u << shift) - 1u);
  let near = (1u << shift) - far;
  let values = vec4u(
    hash(corner, shift), hash(corner + vec2i(1, 0), shift), hash(corner + vec2i(0, 1), shift), hash(corner + 1, shift),
  ) & vec4u(255u);
  return dot(values, vec4u(near.x * near.y, far.x * near.y, near.x * far.y, far.x * far.y)) >> (2u * shift);
}

fn tieBreak(at: vec2i) -> u32 {
  let turned = vec2i(4 * at.x + 3 * at.y, 4 * at.y - 3 * at.x);
  return ((hash(at, 2u) & 255u) + 3u * lumps(turned, 5u) + 4u * lumps(turned, 8u)) >> 5u;
}
