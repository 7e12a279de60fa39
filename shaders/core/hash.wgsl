// 32 well-mixed bits for a cell and a seed.
fn hash(at: vec2i, seed: u32) -> u32 {
  var h = u32(at.x) * 0x9e3779b1u + u32(at.y) * 0x85ebca77u + seed;
  h = (h ^ (h >> 16u)) * 0x7feb352du;
  h = (h ^ (h >> 15u)) * 0x846ca68bu;
  return h ^ (h >> 16u);
}

// Four numbers between 0 and 1, one from each byte. Added before rounding down, they round without bias.
fn dither(bits: u32) -> vec4f {
  return (vec4f(vec4i((vec4u(bits) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu))) + 0.5) / 256.0;
}
