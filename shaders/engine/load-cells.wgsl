// Makes cells of a strip of ground and water.
fn cell(at: vec2i) {
  let place = at - vec2i(0, p.top);
  replace_cells(at, vec4u(read_ground(place).x, read_water(place).x, 0u, 0u));
}
