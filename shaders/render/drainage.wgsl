// Reads the marks of src/drainage/textures.ts.
@group(1) @binding(1) var marks: texture_2d<u32>;

fn markAt(at: vec2i) -> u32 {
  return textureLoad(marks, clamp(at, vec2i(0), vec2i(textureDimensions(marks)) - 1), 0).x;
}

fn has(mark: u32, flags: u32) -> bool {
  return (mark & flags) != 0u;
}

fn flowOf(mark: u32) -> f32 {
  return bitcast<f32>((((mark >> FLOW_SHIFT) & FLOW_MASK) + LEAST_FLOW_CODE) << DROPPED_BITS);
}
