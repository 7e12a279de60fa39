// Copies the cells along a straight line, with the water of the lakes that are drawn.
fn cell(at: vec2i) {
  let place = p.start + sign(p.path) * ((2 * abs(p.path) * min(at.x, p.steps) + p.steps) / (2 * p.steps));
  var words = read_cells(place);
  if (p.shoalM >= 0.0 && read_lakes(place).x > p.shoalM) {
    words.y = max(words.y, u32(min(read_lakes(place).x * GROUND_UNITS_PER_M, MAX_WATER >> WATER_SHIFT)) << WATER_SHIFT);
  }
  replace_line(at, words);
}
