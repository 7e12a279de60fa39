// A glacier's size, as in src/processes/glacier/shape.ts.
fn halfWidthM(flowKm2: f32) -> f32 {
  return HALF_WIDTH_M * pow(max(flowKm2, 1e-12), WIDTH_POWER);
}
