// The twins of the samplers in src/domain/mask.ts.
#include domain/paint

fn freedomAt(at: vec2i) -> f32 {
  return saturate(1.0 - 1.015625 * paintAt(mask, vec2f(at), p.size).x);
}

fn pinnedAt(at: vec2i) -> bool {
  return paintIn(mask, at, p.size).x > 0.5;
}
