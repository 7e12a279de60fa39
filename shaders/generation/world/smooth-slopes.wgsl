// Creep, as explained in src/generation/world/smooth-slopes.ts.
#include drainage/routes

fn landAt(at: vec2i) -> f32 {
  return max(read_surface(clampToGrid(wrapped(at))).x, 0.0);
}

fn cell(at: vec2i) {
  var height = read_surface(at).x;
  if (height > 0.0) {
    let row = read_rows(vec2i(0, at.y));
    let inside = vec2i((at > vec2i(0)) & (at < p.size - 1)) | vec2i(i32(p.wrap | p.levelEdges), i32(p.levelEdges));
    let reach = vec2i(inside.x * clamp(i32(row.x / row.y + 0.45), 1, p.size.x >> 1u), 0);
    let sides = landAt(at - reach) + landAt(at + reach) + landAt(at - vec2i(0, inside.y)) + landAt(at + vec2i(0, inside.y));
    let corners = landAt(at - inside) + landAt(at + inside * vec2i(1, -1)) + landAt(at + inside * vec2i(-1, 1)) + landAt(at + inside);
    let stream = max(read_discharge(at).x, 0.0) * f32(p.size.x * p.size.y) / p.valleyCells;
    height = mix(height, sides / 5.0 + corners / 20.0, p.creep / (1.0 + stream));
  }
  replace_surface(at, vec4f(height));
}
