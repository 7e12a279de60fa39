// Packs the directions of eight cells of a row into a word, the first lowest.
fn cell(at: vec2i) {
  var word = 0u;
  for (var i = 0; i < min(CELLS_A_WORD, p.mapWidth - CELLS_A_WORD * at.x); i++) {
    word |= ((read_routes(vec2i(CELLS_A_WORD * at.x + i, at.y)).x >> DIRECTION_SHIFT) & 15u) << u32(4 * i);
  }
  textureStore(directions, at, vec4u(word));
}
