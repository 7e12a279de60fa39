const GAUSS_POINT = sqrt(0.15);

fn bell(offset: vec2f, time: f32) -> f32 {
  let away = offset - time * p.path;
  let inside = max(1.0 - dot(away, away), 0.0);
  return inside * inside;
}

// The mean, over the dab's time, of (1 − r²)² at r radii from the moving centre.
fn falloff(at: vec2i) -> f32 {
  let offset = (vec2f(at - p.start) - p.startOffset) * p.radiiPerCell;
  let length2 = dot(p.path, p.path);
  if (length2 < 1e-8) {
    return bell(offset, 0.5);
  }
  let nearest = dot(offset, p.path) / length2;
  let half = sqrt(sqrt(bell(offset, nearest)) / length2);
  let first = saturate(nearest - half);
  let span = saturate(nearest + half) - first;
  let middle = first + span / 2.0;
  let sides = bell(offset, middle - GAUSS_POINT * span) + bell(offset, middle + GAUSS_POINT * span);
  return span * (8.0 * bell(offset, middle) + 5.0 * sides) / 18.0;
}
