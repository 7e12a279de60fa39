// Adds a picture of heights to the ground under a brush.
#include brushes/falloff
#include brushes/move

// Of a pixel that lies `away` pixels off, up to 2.
fn weight(away: f32) -> f32 {
  let far = 2.0 - away;
  let near = max(1.0 - away, 0.0);
  let spline = (far * far * far - 4.0 * near * near * near) / 6.0;
  let through = select(0.5 * far * far * (1.0 - away), 1.0 + away * away * (1.5 * away - 2.5), away < 1.0);
  return mix(through, spline, p.softness);
}

// In ground units, before the mask.
fn imprintAt(at: vec2i, ground: i32) -> f32 {
  let offset = vec2f(at - p.start);
  let place = p.place + offset.x * p.perCell.xy + offset.y * p.perCell.zw;
  var sum = 0.0;
  for (var k = 0; k < 16; k++) {
    let pixel = vec2i(floor(place)) + vec2i(k % 4, k / 4) - 1;
    let away = abs(vec2f(pixel) - place);
    let own = bitcast<i32>(read_relief(clamp(pixel, vec2i(0), p.pictureSize - 1)).x);
    sum += weight(away.x) * weight(away.y) * f32(own);
  }
  let rise = clamp(sum, p.range.x, p.range.y) + select(0.0, f32(p.level - ground), p.mode > 0u);
  return select(rise, max(rise, 0.0), p.mode == 1u) * smoothstep(0.0, 1.0, falloff(at) / p.fullFalloff);
}

fn cell(at: vec2i) {
  var cell = unpackCell(read_cells(at));
  moveGround(&cell, imprintAt(at, cell.ground) * freedomAt(at));
  replace_cells(at, packCell(cell));
}
