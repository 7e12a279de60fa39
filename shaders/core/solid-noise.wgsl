// Noise in space, for a sphere's surface.
#include core/hash

// Four corners of a lattice cell, in the layer `z`, blended by `weights`.
fn solidLayer(cell: vec2i, z: i32, t: vec3f, weights: vec4f, seed: u32) -> f32 {
  let layer = seed + u32(z) * 0x27d4eb2fu;
  let bits = vec4u(hash(cell, layer), hash(cell + vec2i(1, 0), layer), hash(cell + vec2i(0, 1), layer), hash(cell + 1, layer));
  let across = vec4f(vec4i(bits & vec4u(1023u))) - 511.5;
  let along = vec4f(vec4i((bits >> vec4u(10u)) & vec4u(1023u))) - 511.5;
  let up = vec4f(vec4i((bits >> vec4u(20u)) & vec4u(1023u))) - 511.5;
  return dot(weights, across * (t.x - vec4f(0.0, 1.0, 0.0, 1.0)) + along * (t.y - vec4f(0.0, 0.0, 1.0, 1.0)) + up * t.z);
}

fn solidNoise(at: vec3f, seed: u32) -> f32 {
  let cell = vec3i(floor(at));
  let t = at - floor(at);
  let fade = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
  let weights = vec2f(1.0 - fade.x, fade.x).xyxy * vec2f(1.0 - fade.y, fade.y).xxyy;
  let below = solidLayer(cell.xy, cell.z, t, weights, seed);
  return mix(below, solidLayer(cell.xy, cell.z + 1, t - vec3f(0.0, 0.0, 1.0), weights, seed), fade.z) * (1.5 / 512.0);
}

fn solidFractal(place: vec3f, frequency: f32, octaves: u32, gain: f32, seed: u32) -> f32 {
  var at = place * frequency;
  var sum = 0.0;
  var amplitude = 1.0;
  for (var octave = 0u; octave < octaves; octave++) {
    at = vec3f(0.36 * at.x + 0.48 * at.y - 0.8 * at.z, 0.6 * at.y - 0.8 * at.x, 0.48 * at.x + 0.64 * at.y + 0.6 * at.z);
    sum += amplitude * solidNoise(at * f32(1u << octave) + vec3f(0.37, 0.61, 0.23), seed + octave);
    amplitude *= gain;
  }
  return sum;
}
