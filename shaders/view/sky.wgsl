#include view/frame
#include view/air

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) screen: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
  let screen = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
  return Corner(vec4f(screen, 0.0, 1.0), screen);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
  let far = frame.screenToWorld * vec4f(corner.screen, 0.001, 1.0);
  let direction = select(normalize(far.xyz - frame.eye.xyz * far.w), vec3f(0.0, 0.0, -1.0), frame.topDown > 0.0);
  // A little noise hides the steps of a slow gradient.
  let noise = fract(dot(corner.position.xy, vec2f(0.7549, 0.5698))) - 0.5;
  return toScreen(skyColour(direction)) + noise / 255.0;
}
