// The law of river incision, as explained in src/core/stream-power.ts.
fn incisionShare(power: f32) -> f32 {
  return power / (1.0 + power);
}
