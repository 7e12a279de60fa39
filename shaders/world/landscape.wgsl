// A seeded coast: a mountain range, gullied slopes, a plain for fans to spread on, and the sea at 0 m.
#include core/noise

// The smooth form of the land and how mountainous it is, at a point measured in extents from the centre.
fn massif(at: vec2f, seed: u32) -> vec2f {
  let inland = -0.92 * at.y - 0.39 * at.x + 0.17 * fractal(2.3 * at, 3u, 0.5, seed);
  let rugged = smoothstep(-0.2, 0.22, inland) * (1.0 - 0.55 * smoothstep(0.22, 0.65, inland));
  let crest = noise(4.1 * at + vec2f(0.7, 0.2), seed + 8u);
  let spurs = 1.0 - sqrt(crest * crest + 0.004);
  return vec2f(0.045 * (inland + 0.3) + rugged * (0.025 + 0.115 * spurs * rugged), rugged);
}

// Ridges that run along `fall`, patched together from jittered points: a height from −1 to 1 and its slope's sign.
fn gullies(at: vec2f, fall: vec2f, seed: u32) -> vec2f {
  var sum = vec3f(0.0);
  for (var k = 0; k < 9; k++) {
    let cell = vec2i(floor(at)) + vec2i(k % 3, k / 3) - 1;
    let bits = hash(cell, seed);
    let offset = at - vec2f(cell) - 0.25 - vec2f(vec2u(bits & 0xffffu, bits >> 16u)) / 131072.0;
    let near = max(1.5 - dot(offset, offset), 0.0);
    let phase = offset.x * fall.y - offset.y * fall.x;
    let saw = 2.0 * (phase - floor(phase + 0.5));
    sum += near * near * near * near * vec3f(1.0 - 2.0 * abs(saw), -4.0 * saw * (1.0 - abs(saw)), 1.0);
  }
  return sum.xy / sum.z;
}

fn cell(index: vec2i) {
  let at = (vec2f(index) + 0.5 - vec2f(p.size) / 2.0) / f32(max(p.size.x, p.size.y));
  let form = massif(at, p.seed);
  let rugged = form.y;
  var level = form.x;
  var slope = (vec2f(massif(at + vec2f(0.01, 0.0), p.seed).x, massif(at + vec2f(0.0, 0.01), p.seed).x) - level) / 0.01;
  var strength = 0.1 * rugged;
  for (var octave = 0u; octave < GULLY_OCTAVES; octave++) {
    let frequency = f32(9u << octave);
    let fall = slope / sqrt(dot(slope, slope) + 0.01);
    let ridge = gullies(at * frequency, fall, p.seed + 16u + octave);
    level += strength * (ridge.x - 0.5) / frequency;
    slope += 5.0 * strength * ridge.y * vec2f(fall.y, -fall.x);
    strength *= 0.85;
  }
  let height = EXTENT_M * (level + (0.0012 + 0.002 * rugged) * fractal(14.0 * at, 7u, 0.48, p.seed + 32u));
  textureStore(heights, index, vec4f(height));
}
