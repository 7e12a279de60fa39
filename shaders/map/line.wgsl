// Copies the cells along a straight line.
fn cell(at: vec2i) {
  replace_line(at, read_cells(p.start + sign(p.path) * ((2 * abs(p.path) * min(at.x, p.steps) + p.steps) / (2 * p.steps))));
}
