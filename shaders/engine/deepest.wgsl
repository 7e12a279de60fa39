// The deepest water in each block of cells.
fn cell(at: vec2i) {
  var most = 0u;
  for (var k = 0; k < BLOCK * BLOCK; k++) {
    most = max(most, read_cells(min(BLOCK * at + vec2i(k % BLOCK, k / BLOCK), p.mapSize - 1)).y);
  }
  textureStore(deepest, at, vec4u(most));
}
