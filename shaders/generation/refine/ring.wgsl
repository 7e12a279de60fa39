// A cell's eight neighbours, as in src/generation/refine/ring.ts.
#include core/wrap

struct Ring {
  // East, south, west and north.
  sides: vec4f,
  // South-east, south-west, north-west and north-east.
  corners: vec4f,
}

// The columns to the east and west, and the rows to the south and north. Beyond the grid, its edge repeats.
fn linesAround(at: vec2i) -> vec4i {
  return vec4i(clampToGrid(wrapped(at + 1)), clampToGrid(wrapped(at - 1)));
}

// How far each neighbour lies below `own`.
fn dropsAround(at: vec2i, own: f32) -> Ring {
  let line = linesAround(at);
  let sides = vec4f(read_surface(vec2i(line.x, at.y)).x, read_surface(vec2i(at.x, line.y)).x, read_surface(vec2i(line.z, at.y)).x, read_surface(vec2i(at.x, line.w)).x);
  let corners = vec4f(read_surface(line.xy).x, read_surface(line.zy).x, read_surface(line.zw).x, read_surface(line.xw).x);
  return Ring(own - max(sides, vec4f(min(own, p.seaLevelM))), own - max(corners, vec4f(min(own, p.seaLevelM))));
}

fn slopesOf(drops: Ring, row: vec4f) -> Ring {
  return Ring(drops.sides * row.xyxy, drops.corners * row.z);
}

fn largestOf(ring: Ring) -> f32 {
  let most = max(ring.sides, ring.corners);
  return max(max(most.x, most.y), max(most.z, most.w));
}

// These weights smooth alike in every direction.
fn meanOf(ring: Ring) -> f32 {
  return dot(ring.sides, vec4f(0.2)) + dot(ring.corners, vec4f(0.05));
}

// On a plane, this is its slope.
fn steepnessOf(slopes: Ring) -> f32 {
  return 0.5 * sqrt(dot(slopes.sides, slopes.sides) + dot(slopes.corners, slopes.corners));
}

fn fourthPower(values: vec4f) -> vec4f {
  let squares = values * values;
  return squares * squares;
}
