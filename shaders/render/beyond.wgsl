// Beyond its edges the map is mirrored. There it sinks into a sea that runs on to the horizon, or else fades into the haze.

// The sea far out is this many sea depths deep.
const OPEN_SEA = 3.0;

// The cell that stands in for a place, and which way each axis runs there.
fn mirrored(cell: vec2f) -> vec4f {
  let last = vec2f(frame.size - 1);
  let past = abs(cell) - 2.0 * last * floor(abs(cell) / (2.0 * last)) - last;
  return vec4f(last - abs(past), select(vec2f(1.0), vec2f(-1.0), (cell < vec2f(0.0)) != (past > vec2f(0.0))));
}

fn distanceFromMap(cell: vec2f) -> f32 {
  return length(max(max(-cell, cell - vec2f(frame.size - 1)), vec2f(0.0)) * frame.cellScale);
}

// 0 on the map, and 1 where nothing is left of it.
fn outside(cell: vec2f) -> f32 {
  return select(0.0, saturate(distanceFromMap(cell) / frame.beyond.x), frame.beyond.x > 0.0);
}

fn seaDepthZ() -> f32 {
  return frame.seaDepthM * frame.zPerUnit * GROUND_UNITS_PER_M;
}

// A z as it is drawn there.
fn sunk(z: f32, out: f32) -> f32 {
  let share = smoothstep(0.0, 1.0, out);
  return mix(z, frame.baseZ - frame.beyond.y * OPEN_SEA * seaDepthZ(), share * mix(0.6 * share, 1.0, frame.beyond.y));
}
