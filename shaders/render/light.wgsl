// How much of the sun and of the sky each place sees, found by looking outwards in growing steps; then its height
// above the sea, for reflections. Every layer looks as far as the overview does, so that they agree.
#include render/frame

@group(0) @binding(3) var lightOut: texture_storage_2d<rgba16float, write>;
@group(0) @binding(4) var<uniform> area: Area;

// The slope from `at` up to the top of the cell nearest to `offset` from it.
fn slopeTo(at: vec2i, z: f32, offset: vec2f) -> f32 {
  let cellsAway = round(offset / frame.cellScale);
  let other = wrapped(at + vec2i(cellsAway));
  let slope = (topOf(cellAt(other)) - z) / max(length(cellsAway * frame.cellScale), 1.0);
  return select(-1.0, slope, all(vec2u(other) < vec2u(frame.size)));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let texel = area.first + vec2i(id.xy);
  if (any(texel >= area.end)) {
    return;
  }
  let cellsPerTexel = vec2f(area.span) / vec2f(textureDimensions(lightOut));
  let coarsest = f32(frame.size.x) / f32(textureDimensions(lightOut).x);
  let at = area.origin + vec2i((vec2f(texel) + 0.5) * cellsPerTexel);
  let z = topOf(cellAt(at));

  var horizon = -1.0;
  var reach = 2.0 * cellsPerTexel.x;
  while (reach < 180.0 * coarsest) {
    horizon = max(horizon, slopeTo(at, z, normalize(frame.sun.xy) * reach));
    reach = reach * 1.24 + 0.5 * cellsPerTexel.x;
  }
  let sun = 1.0 - smoothstep(-0.1, 0.1, horizon - frame.sun.z / length(frame.sun.xy));

  // Opposite pairs, so that a plane hides nothing, on a spiral from near to far.
  var hidden = 0.0;
  var offset = vec2f(2.0, 0.0) * cellsPerTexel.x;
  var pairs = 0.0;
  for (; length(offset) < 30.0 * coarsest; pairs += 1.0) {
    hidden += clamp(max(slopeTo(at, z, offset), -0.6) + max(slopeTo(at, z, -offset), -0.6), 0.0, 1.2);
    offset = 1.34 * vec2f(0.362 * offset.x - 0.932 * offset.y, 0.932 * offset.x + 0.362 * offset.y);
  }
  textureStore(lightOut, texel, vec4f(sun, 1.0 / (1.0 + 2.2 * hidden / pairs), z - frame.baseZ, 1.0));
}
