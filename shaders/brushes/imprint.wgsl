// Adds a picture of heights to the ground under a brush.
#include brushes/falloff
#include brushes/move

fn reliefAt(texel: vec2i) -> f32 {
  return f32(bitcast<i32>(read_relief(clamp(texel, vec2i(0), p.pictureSize - 1)).x));
}

fn cell(at: vec2i) {
  let away = vec2f(at - p.start);
  let place = p.place + away.x * p.perCell.xy + away.y * p.perCell.zw;
  let near = vec2i(floor(place));
  let t = place - floor(place);
  let north = mix(reliefAt(near), reliefAt(near + vec2i(1, 0)), t.x);
  let south = mix(reliefAt(near + vec2i(0, 1)), reliefAt(near + 1), t.x);
  var cell = unpackCell(read_cells(at));
  moveGround(&cell, at, mix(north, south, t.y) * smoothstep(0.0, FULL_FALLOFF, falloff(at)));
  replace_cells(at, packCell(cell));
}
