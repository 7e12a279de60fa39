// Flags the cells with no lower neighbour, and notes a submerged cell's lake above its flags. The search of the flats
// starts from the cells that drain and have a neighbour at their own level.
#include drainage/window
#include drainage/masks
#include drainage/frontier

fn column(x: i32, firstRow: i32, endRow: i32) {
  var north = loadRow(filled, x, firstRow - 1);
  var here = loadRow(filled, x, firstRow);
  for (var y = firstRow; y < endRow; y++) {
    let at = vec2i(x, y);
    let south = loadRow(filled, x, y + 1);
    let a = ahead(here, south);
    let b = behind(here, north);
    var route = textureLoad(routes, at).x;
    if (!has(route, OUTLET) && least(a, b) >= here.y) {
      if (has(route, SUBMERGED)) {
        route |= groupAt(at) * (FLAG_MASK + 1u);
      }
      textureStore(routes, at, vec4u(route | FLAT));
    } else if (!has(route, SEA | NO_GROUND) && any((a == vec4f(here.y)) | (b == vec4f(here.y)))) {
      push(packed(at));
    }
    north = here;
    here = south;
  }
}
