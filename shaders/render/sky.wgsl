// The sky, and the sea beyond the map.
#include render/frame
#include render/layers
#include render/lighting
#include render/beyond
#include render/water
#include render/screen

// A thin layer, lit from the sun's side.
fn clouded(sky: vec3f, direction: vec3f) -> vec3f {
  let at = 1.3 * direction.xy / (direction.z + 0.12) + 0.01 * frame.seconds;
  let thickness = fractal(at, 5u, 0.55, 21u) + 0.5 * noise(0.3 * at, 22u);
  let shaded = saturate(0.5 + 2.5 * (fractal(at + 0.12 * frame.sun.xy, 2u, 0.55, 21u) + 0.5 * noise(0.3 * at, 22u) - thickness) + thickness - 0.3);
  let colour = mix(0.42 * frame.sunlight.rgb + skylight(), 0.75 * hazeColour(direction), shaded);
  return mix(sky, colour, 0.9 * smoothstep(0.1, 0.5, thickness) * smoothstep(0.0, 0.16, direction.z));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
  let far = frame.screenToWorld * vec4f(corner.screen, 0.0, 1.0);
  let direction = select(normalize(far.xyz - frame.eye.xyz * far.w), vec3f(0.0, 0.0, -1.0), frame.topDown > 0.0);
  let world = frame.eye.xyz + direction * max(frame.eye.z - frame.baseZ, 0.0) / max(-direction.z, 1e-6);
  let cell = world.xy / frame.cellScale;
  let pixel = sqrt(length(dpdx(cell)) * length(dpdy(cell)));
  // A little noise hides the steps of a slow gradient.
  let dither = (fract(dot(corner.position.xy, vec2f(0.7549, 0.5698))) - 0.5) / 255.0;
  if (frame.beyond.y > 0.0 && direction.z < 0.0) {
    var tilt = vec2f(0.0);
#if WAVES
    tilt = SEA_RIPPLES * ripples(cell, pixel);
#endif
    return toScreen(hazed(waterColour(vec3f(0.0), seaDepth(-OPEN_SEA), 0.0, normalize(vec3f(tilt, 1.0)), world, vec2f(1.0), vec4f(0.0)), world)) + dither;
  }
  let fromSun = distance(direction, frame.sun.xyz);
  let sun = (4.0 * (1.0 - smoothstep(0.011, 0.014, fromSun)) + 0.8 * exp(-16.0 * fromSun)) * smoothstep(-0.05, 0.0, direction.z);
  var sky = skyColour(direction);
#if WAVES
  if (direction.z > 0.0) {
    sky = clouded(sky, direction);
  }
#endif
  return toScreen(sky + sun * frame.sunlight.rgb) + dither;
}
