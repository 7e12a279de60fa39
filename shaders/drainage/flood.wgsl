// Raises each cell to its basin's level.
#include drainage/basins

fn cell(at: vec2i) {
  let level = load_basins(word(basinOf(load_labels(indexOf(at))), LEVEL));
  textureStore(filled, at, vec4f(heightOf(max(keyOf(read_surface(at).x), level))));
}
