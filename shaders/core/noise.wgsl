#include core/hash

fn corner(cell: vec2i, at: vec2f, seed: u32) -> f32 {
  let bits = hash(cell, seed);
  return dot(vec2f(vec2i(vec2u(bits & 0xffffu, bits >> 16u))) / 32768.0 - 1.0, at - vec2f(cell));
}

// Gradient noise with a wavelength of about 2, mostly within ±0.7.
fn noise(at: vec2f, seed: u32) -> f32 {
  let cell = vec2i(floor(at));
  let t = at - floor(at);
  let fade = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
  let north = mix(corner(cell, at, seed), corner(cell + vec2i(1, 0), at, seed), fade.x);
  let south = mix(corner(cell + vec2i(0, 1), at, seed), corner(cell + vec2i(1, 1), at, seed), fade.x);
  return 1.5 * mix(north, south, fade.y);
}

// Octaves of noise, each twice as fine and `gain` as strong, and turned so that no lattice lines up with another.
fn fractal(start: vec2f, octaves: u32, gain: f32, seed: u32) -> f32 {
  var at = start;
  var sum = 0.0;
  var amplitude = 1.0;
  for (var octave = 0u; octave < octaves; octave++) {
    at = vec2f(0.8 * at.x + 0.6 * at.y, 0.8 * at.y - 0.6 * at.x);
    sum += amplitude * noise(at * f32(1u << octave) + vec2f(0.37, 0.61), seed + octave);
    amplitude *= gain;
  }
  return sum;
}
