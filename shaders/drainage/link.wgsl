// Completes each route with the neighbours that drain to it.
#include drainage/window

fn choiceAt(place: vec2i) -> u32 {
  let at = wrapped(place);
  return select(0u, load_queue(indexOf(clampToGrid(at))), onGrid(at));
}

fn choices(x: i32, y: i32) -> vec3u {
  return vec3u(choiceAt(vec2i(x - 1, y)), choiceAt(vec2i(x, y)), choiceAt(vec2i(x + 1, y)));
}

fn column(x: i32, firstRow: i32, endRow: i32) {
  var north = choices(x, firstRow - 1);
  var here = choices(x, firstRow);
  for (var y = firstRow; y < endRow; y++) {
    let south = choices(x, y + 1);
    let a = vec4u(here.z, south.zyx) >> vec4u(DIRECTION_SHIFT);
    let b = vec4u(here.x, north) >> vec4u(DIRECTION_SHIFT);
    let donors = marks(a == vec4u(5u, 6u, 7u, 8u), b == vec4u(1u, 2u, 3u, 4u));
    textureStore(routes, vec2i(x, y), vec4u(here.y | (donors << DONOR_SHIFT)));
    north = here;
    here = south;
  }
}
