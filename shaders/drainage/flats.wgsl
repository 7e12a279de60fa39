// How water crosses a flat is explained in src/drainage/flats.ts.
#include core/hash

fn diagonalsOpen(block: vec2i) -> bool {
  return (hash(block, 1u) & 255u) < DIAGONAL_SHARE;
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

fn nearnessOf(at: vec2i, distance: u32) -> u32 {
  let turned = vec2i(4 * at.x + 3 * at.y, 4 * at.y - 3 * at.x);
  return ~((distance << TIE_BITS) | ((lumps(turned, 6u) + 3u * lumps(turned, 8u)) >> 4u));
}

fn distanceOf(nearness: u32) -> u32 {
  return select(~nearness >> TIE_BITS, 0u, nearness == 0u);
}
