// How fully ice has scoured a cell, as in src/generation/refine/level.ts.
fn icedAt(heightM: f32, geology: vec4f) -> f32 {
  return smoothstep(-250.0, 150.0, heightM - p.iceLineM + 400.0 * geology.y);
}
