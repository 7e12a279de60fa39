// Takes the ground, in metres, of every so many cells from a corner.
#include domain/metres

fn cell(at: vec2i) {
  let place = p.corner + at * p.stride;
  let x = select(place.x, (place.x % p.mapSize.x + p.mapSize.x) % p.mapSize.x, p.wrap != 0u);
  let words = read_cells(clamp(vec2i(x, place.y), vec2i(0), p.mapSize - 1));
  textureStore(surface, at, vec4f(metresOf(bitcast<i32>(words.x))));
}
