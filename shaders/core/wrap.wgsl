// Across the seam, if the map wraps. The result may still be beyond the map.
fn wrapped(at: vec2i) -> vec2i {
  let span = p.size.x * i32(p.wrap);
  return vec2i(at.x + select(select(0, -span, at.x >= p.size.x), span, at.x < 0), at.y);
}

// A pattern of the map's columns has no seam if it gives way, by this much, to the one that lies a map's width west.
fn seamBlend(x: i32) -> f32 {
  return f32(p.wrap) * smoothstep(0.85, 1.0, f32(x) / f32(p.size.x));
}
