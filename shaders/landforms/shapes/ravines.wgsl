// Ravines that run down a slope, as explained in src/landforms/shapes/ravines.ts.
#include core/hash

fn wave(turns: vec2f) -> vec2f {
  let u = turns - floor(turns) - 0.5;
  return 16.0 * u * (abs(u) - 0.5);
}

fn ravinesAt(start: vec2f, way: vec2f, cell: f32, seed: u32) -> f32 {
  var place = start;
  var down = way;
  var sum = 0.0;
  var depth = 1.0;
  var frequency = 1.0;
  for (var octave = 0u; octave < OCTAVES; octave++) {
    let shown = saturate(0.5 / (cell * frequency) - 1.0);
    if (shown == 0.0) {
      break;
    }
    down /= sqrt(dot(down, down) + 0.02);
    let across = vec2f(-down.y, down.x);
    let t = place - floor(place);
    let fade = t * t * (3.0 - 2.0 * t);
    // The height, and how the ground leans.
    var stripes = vec2f(0.0);
    for (var k = 0; k < 4; k++) {
      let corner = vec2i(k & 1, k >> 1u);
      let turns = dot(t - vec2f(corner), across) + dither(hash(vec2i(floor(place)) + corner, seed + octave)).x;
      let weights = select(1.0 - fade, fade, corner == vec2i(1));
      stripes += weights.x * weights.y * wave(turns + vec2f(0.25, 0.0));
    }
    stripes /= max(abs(stripes.x) + abs(stripes.y), 0.6);
    sum += shown * depth * stripes.x;
    down += TURN * across * stripes.y;
    place = place * LACUNARITY + vec2f(0.37, 0.61);
    depth *= GAIN;
    frequency *= LACUNARITY;
  }
  return sum;
}
