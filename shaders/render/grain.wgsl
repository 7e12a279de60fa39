// Detail finer than a cell, which fades in as the camera comes close: crags on rock, and clumps on what grows.
#include core/hash

// Smooth noise within ±1, and its slopes. Unlike gradient noise, it gives both from one set of corners.
fn lumps(at: vec2f, seed: u32) -> vec3f {
  let cell = vec2i(floor(at));
  let t = at - floor(at);
  let corners = vec4f(vec4u(hash(cell, seed), hash(cell + vec2i(1, 0), seed), hash(cell + vec2i(0, 1), seed), hash(cell + 1, seed)) >> vec4u(16u)) / 32768.0 - 1.0;
  let fade = t * t * (3.0 - 2.0 * t);
  let rows = mix(corners.xz, corners.yw, fade.x);
  let slopes = vec2f(mix(corners.y - corners.x, corners.w - corners.z, fade.y), rows.y - rows.x) * 6.0 * t * (1.0 - t);
  return vec3f(mix(rows.x, rows.y, fade.y), slopes);
}

// Its value and slopes, over the octaves that are a few pixels long or more. It is solid, so no cliff stretches it.
fn grainAt(world: vec3f, cellsPerPixel: f32) -> vec3f {
  var sum = vec3f(0.0);
  var turn = mat2x2f(0.8, 0.6, -0.6, 0.8);
  var frequency = 0.9;
  var amplitude = 1.0;
  for (var octave = 0u; octave < 5u && frequency * cellsPerPixel < 0.5; octave++) {
    let at = frequency * (turn * world.xy);
    // Beds dip a little, so that they do not follow the contours.
    let bed = frequency * 1.25 * world.z + 0.21 * at.x;
    let seed = bitcast<u32>(i32(floor(bed))) * 8u + octave;
    let own = mix(lumps(at, seed), lumps(at, seed + 8u), smoothstep(0.0, 1.0, fract(bed)));
    sum += amplitude * saturate(2.0 - 4.0 * frequency * cellsPerPixel) * vec3f(own.x, own.yz * turn);
    turn = turn * mat2x2f(0.28, 0.96, -0.96, 0.28);
    frequency *= 2.1;
    amplitude *= 0.8;
  }
  return sum;
}
