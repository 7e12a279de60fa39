// One triangle that covers the screen, behind all else.
struct Corner {
  @builtin(position) position: vec4f,
  @location(0) screen: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
  let screen = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
  return Corner(vec4f(screen, 0.0, 1.0), screen);
}
