// Takes the ground, in metres, of every so many cells from a corner.
#include core/metres

fn cell(at: vec2i) {
  let words = read_cells(clamp(p.corner + at * p.stride, vec2i(0), p.mapSize - 1));
  textureStore(surface, at, vec4f(metresOf(bitcast<i32>(words.x))));
}
