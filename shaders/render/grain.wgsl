// Detail finer than a cell, which fades in as the camera comes close: crags, stones, crowns of trees and clumps of grass.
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

const OCTAVES = 6.0;

// Its value and slopes, over the shortest octaves that are a few pixels long. It is solid, so no cliff stretches it.
fn grainAt(world: vec3f, cellsPerPixel: f32) -> vec3f {
  // Past the last, a float no longer tells places apart.
  let finest = log2(min(0.5 / cellsPerPixel, 1.2e6 / f32(max(frame.size.x, frame.size.y))) / 0.9) / log2(2.1);
  let first = max(floor(finest - OCTAVES) + 1.0, 0.0);
  let angle = 0.6435 + 1.287 * first;
  var sum = vec3f(0.0);
  var turn = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle));
  var frequency = 0.9 * pow(2.1, first);
  for (var octave = u32(first); f32(octave) < finest; octave++) {
    let amplitude = max(1.0 - 0.15 * f32(octave), 0.65) * saturate(finest - f32(octave)) * saturate(f32(octave) + OCTAVES - finest);
    let at = frequency * (turn * world.xy);
    // Beds dip a little, so that they do not follow the contours.
    let bed = frequency * 1.25 * world.z + 0.21 * at.x;
    let seed = bitcast<u32>(i32(floor(bed))) * 16u + octave;
    let own = mix(lumps(at, seed), lumps(at, seed + 16u), smoothstep(0.0, 1.0, fract(bed)));
    sum += amplitude * vec3f(own.x, own.yz * turn);
    turn = turn * mat2x2f(0.28, 0.96, -0.96, 0.28);
    frequency *= 2.1;
  }
  return sum;
}

// Domes, about one to a unit, that crowd each other: the height of the highest, its slopes, and a number of its own within ±1.
fn domes(at: vec2f, seed: u32) -> vec4f {
  let first = floor(at - 0.5);
  var highest = vec4f(0.0);
  for (var k = 0; k < 4; k++) {
    let square = first + vec2f(vec2i(k & 1, k >> 1));
    let own = unpack4x8unorm(hash(vec2i(square), seed));
    let offset = (at - square - 0.2 - 0.6 * own.xy) / (0.42 + 0.28 * own.z);
    let height = (1.0 - dot(offset, offset)) * (0.6 + 0.4 * own.z);
    highest = select(highest, vec4f(height, -offset, 2.0 * own.w - 1.0), height > highest.x);
  }
  return highest;
}

// Angular pieces, about one to a unit: how far the place is from the edge of its own, and two numbers of that one within ±1.
fn plates(at: vec2f, seed: u32) -> vec3f {
  let first = floor(at - 0.5);
  var nearest = vec4f(9.0, 9.0, 0.0, 0.0);
  for (var k = 0; k < 4; k++) {
    let square = first + vec2f(vec2i(k & 1, k >> 1));
    let own = unpack4x8unorm(hash(vec2i(square), seed));
    let gap = distance(at, square + 0.15 + 0.7 * own.xy);
    nearest = select(vec4f(nearest.x, min(nearest.y, gap), nearest.zw), vec4f(gap, nearest.x, 2.0 * own.zw - 1.0), gap < nearest.x);
  }
  return vec3f(nearest.y - nearest.x, nearest.zw);
}

// What a texture multiplies the colour by, and adds to the slope.
struct Textured {
  tone: vec3f,
  slope: vec2f,
}

// `shares` are of rock, trees, scree and all that is smooth. The rest is grass.
fn textured(world: vec3f, cellsPerPixel: f32, tilt: vec2f, grain: vec3f, shares: vec4f) -> Textured {
  let pixelM = cellsPerPixel * frame.cellM;
  let near = 1.0 - smoothstep(0.3, 3.0, pixelM);
  let grass = saturate(1.0 - dot(shares, vec4f(1.0)));
  var tone = 1.0 + grain.x * (dot(shares, vec4f(0.2, 0.16, 0.14, 0.03)) + grass * mix(vec3f(0.1), vec3f(0.26, 0.17, 0.1), near));
  var slope = grain.yz * (dot(shares, vec4f(0.24, 0.1, 0.12, 0.03)) + 0.06 * grass);
  // A cliff shows its beds, a few pixels thick at any distance.
  let level = log2(5.0 * cellsPerPixel + 1e-3);
  let depth = (world.z + 0.02 * world.x) / exp2(floor(level)) + 0.3 * grain.x;
  let beds = vec3f(lumps(vec2f(depth, 0.0), 37u).x, lumps(vec2f(depth / 2.0, 0.0), 37u).x, lumps(vec2f(depth / 4.0, 0.0), 37u).x);
  tone *= 1.0 + 0.22 * shares.x * smoothstep(0.9, 2.5, length(tilt)) * dot(beds, vec3f(1.0 - fract(level), 1.0, fract(level)));

  let metres = world.xy * frame.cellM;
  let canopy = shares.y * (1.0 - smoothstep(2.0, 7.0, pixelM));
  if (canopy > 0.02) {
    let crown = domes(metres / TREE_SPACING_M, 31u);
    // Where the trees themselves are drawn, there is only their shade on the ground.
    let far = smoothstep(0.25, 0.45, distance(world, frame.eye.xyz) * frame.cellM / TREE_SPACING_M / (frame.plants + 1e-3));
    tone *= mix(vec3f(1.0), mix(vec3f(0.85 - 0.5 * crown.x), 0.3 + 1.35 * crown.x + vec3f(0.3, 0.2, 0.05) * crown.w * crown.x, far), canopy);
    slope += 0.8 * canopy * crown.yz * far;
  }
  let blown = smoothstep(0.6, 0.9, shares.w) * (1.0 - smoothstep(0.03, 0.12, pixelM));
  if (blown > 0.02) {
    // The wind leaves ripples, in patches, on sand and snow.
    let phase = dot(metres, vec2f(2.4, 1.2)) + 1.3 * lumps(metres * 0.6, 41u).x + 0.06 * grain.x;
    let ripple = blown * smoothstep(-0.7, 0.4, lumps(metres * 0.09, 42u).x) * sin(6.2832 * fract(phase));
    tone *= 1.0 + 0.05 * ripple;
    slope += vec2f(0.13, 0.065) * ripple;
  }
  let jointed = smoothstep(0.3, 0.7, shares.x) * (1.0 - smoothstep(0.1, 0.7, pixelM));
  if (jointed > 0.02) {
    // Rock breaks into plates, each with a tilt of its own and a dark joint around it.
    let face = vec2f(select(metres.x, metres.y, abs(tilt.x) > abs(tilt.y)), 1.8 * world.z * frame.cellM);
    let along = select(metres, face, length(tilt) > 0.6) + 0.05 * grain.yz;
    let large = plates(along / 4.5, 38u);
    let small = plates(along / 1.1 + 3.0 * large.yz, 39u);
    let fine = 1.0 - smoothstep(0.05, 0.25, pixelM);
    let joints = smoothstep(0.0, 0.02 + 0.2 * pixelM, large.x) * mix(1.0, smoothstep(0.0, 0.03 + pixelM, small.x), 0.6 * fine);
    tone *= mix(1.0, (0.4 + 0.65 * joints) * (1.0 + 0.15 * large.y + 0.12 * fine * small.z), jointed);
    slope += jointed * (0.55 * large.yz + 0.35 * fine * small.yz);
  }
  let stony = smoothstep(0.3, 0.8, shares.z) * (1.0 - smoothstep(0.3, 1.0, pixelM));
  if (stony > 0.02) {
    let block = plates(metres / 0.5, 32u);
    let large = block.y > 0.65;
    let stone = select(plates(metres / 0.09 + 0.1 * grain.yz, 33u), block * vec3f(2.0, 1.0, 1.0), large);
    let shown = stony * select(1.0 - smoothstep(0.03, 0.09, pixelM), 1.0 - smoothstep(0.15, 0.45, pixelM), large);
    tone *= mix(1.0, (0.35 + 0.75 * smoothstep(0.0, 0.4, stone.x)) * (1.0 + 0.45 * stone.z), shown);
    slope += 0.5 * shown * stone.yz;
  }
  return Textured(max(tone, vec3f(0.1)), slope);
}
