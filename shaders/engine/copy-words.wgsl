fn cell(at: vec2i) {
  textureStore(copy, at, read_source(at));
}
