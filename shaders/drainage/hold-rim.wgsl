// Raises a stretch of a region's rim to the level that water must reach to leave there.
fn cell(at: vec2i) {
  let own = read_surface(at).x;
  textureStore(surface, at, vec4f(select(max(own, p.levelM), own, own == VOID_HEIGHT)));
}
