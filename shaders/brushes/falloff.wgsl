// From 1 on the dab's path to 0 at a radius from it.
fn falloff(at: vec2i) -> f32 {
  let offset = (vec2f(at - p.start) - p.startOffset) * p.radiiPerCell;
  let away = offset - saturate(dot(offset, p.path) / (dot(p.path, p.path) + 1e-12)) * p.path;
  let inside = max(1.0 - dot(away, away), 0.0);
  return inside * inside;
}
