// Adds one word of each cell to a sum, or takes it away.
fn cell(at: vec2i) {
  let part = (read_cells(p.corner + at)[p.word] >> p.shift) & p.bits;
  textureStore(sums, at, vec4u(read_sums(at).x + bitcast<u32>(p.sign) * part));
}
