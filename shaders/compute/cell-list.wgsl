// Copies the listed cells of a map into a list, or back.
fn cell(at: vec2i) {
  let index = read_indices(at).x;
  let place = vec2i(vec2u(index % p.mapWidth, index / p.mapWidth));
#if GATHER
  textureStore(values, at, read_map(place));
#else
  textureStore(map, place, read_values(at));
#endif
}
