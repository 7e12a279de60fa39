// The yardstick of the benchmarks: the least that a pass can do.
fn cell(at: vec2i) {
  textureStore(copied, at, read_heights(at));
}
