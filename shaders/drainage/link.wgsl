// Completes each route with the neighbours that drain to it, and clears what the search of the flats left in it.
#include drainage/routes

fn routeAt(place: vec2i) -> u32 {
  let at = wrapped(place);
  return select(0u, load_labels(indexOf(clampToGrid(at))), onGrid(at));
}

fn loadRow(x: i32, y: i32) -> vec3u {
  return vec3u(routeAt(vec2i(x - 1, y)), routeAt(vec2i(x, y)), routeAt(vec2i(x + 1, y)));
}

fn column(x: i32, firstRow: i32, endRow: i32) {
  var north = loadRow(x, firstRow - 1);
  var here = loadRow(x, firstRow);
  for (var y = firstRow; y < endRow; y++) {
    let south = loadRow(x, y + 1);
    let a = (vec4u(here.z, south.zyx) >> vec4u(DIRECTION_SHIFT)) & vec4u(15u);
    let b = (vec4u(here.x, north) >> vec4u(DIRECTION_SHIFT)) & vec4u(15u);
    let donors = marks(a == vec4u(5u, 6u, 7u, 8u), b == vec4u(1u, 2u, 3u, 4u));
    let kept = (15u << DIRECTION_SHIFT) | select(FLAG_MASK, u32(FLAT | SUBMERGED | EXIT), has(here.y, FLAT));
    textureStore(routes, vec2i(x, y), vec4u((here.y & kept) | (donors << DONOR_SHIFT)));
    north = here;
    here = south;
  }
}
