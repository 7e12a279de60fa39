// A planet seen from space.
#include render/shade
#include render/screen
#include render/sphere

// A change of column, the short way round.
fn unwrapped(change: vec2f) -> vec2f {
  return vec2f(change.x - f32(frame.size.x) * round(change.x / f32(frame.size.x)), change.y);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
  let disc = (corner.screen - frame.globe.zw) / frame.globe.xy;
  let radius = length(disc);
  let facing = sqrt(max(1.0 - radius * radius, 0.0));
  let sphere = normalize((frame.screenToWorld * vec4f(corner.screen, GLOBE_DEPTH * facing, 1.0)).xyz);
  let cell = cellOn(sphere);
  let ground = shade(cell, unwrapped(dpdx(cell)), unwrapped(dpdy(cell)), vec3f(cell * frame.cellScale, 0.0), 0.0, vec2f(0.0));
  let halo = vec3f(0.2, 0.42, 0.9) * exp(-70.0 * max(radius - 1.0, 0.0)) * (0.42 + 0.3 * dot(disc, vec2f(-0.76, 0.65)) / radius);
  let inside = saturate(0.5 + (1.0 - radius) / fwidth(radius));
  let colour = toScreen(mix(vec3f(0.004, 0.006, 0.012) + halo, fromSpace(ground.rgb, sphere), inside));
  return mix(colour, ringed(colour, cell, 1e6), inside);
}
