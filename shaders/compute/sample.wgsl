// Takes the cell of another grid that lies under the centre of each of its own.
fn cell(at: vec2i) {
  textureStore(samples, at, read_source((2 * at + 1) * p.sourceSize / (2 * p.size)));
}
