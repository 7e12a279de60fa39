// Takes the ground out of the map's cells, in metres.
#include domain/metres

fn cell(at: vec2i) {
  textureStore(surface, at, vec4f(metresOf(bitcast<i32>(read_cells(at).x))));
}
