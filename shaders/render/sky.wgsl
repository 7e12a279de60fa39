#include render/frame
#include render/air
#include render/screen

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
  let far = frame.screenToWorld * vec4f(corner.screen, 0.001, 1.0);
  let direction = select(normalize(far.xyz - frame.eye.xyz * far.w), vec3f(0.0, 0.0, -1.0), frame.topDown > 0.0);
  // A little noise hides the steps of a slow gradient.
  let noise = fract(dot(corner.position.xy, vec2f(0.7549, 0.5698))) - 0.5;
  let fromSun = distance(direction, frame.sun.xyz);
  let sun = (4.0 * (1.0 - smoothstep(0.011, 0.014, fromSun)) + 0.8 * exp(-16.0 * fromSun)) * smoothstep(-0.05, 0.0, direction.z);
  return toScreen(skyColour(direction) + sun * frame.sunlight.rgb) + noise / 255.0;
}
