// Flags the outlets, and links every other cell to its lowest neighbour. Among equals only an earlier cell counts as
// lower, so flats form no cycle. A cell with no lower neighbour is a pit, and takes the next label.
#include drainage/window

fn column(x: i32, firstRow: i32, endRow: i32) {
  var north = loadRow(surface, x, firstRow - 1);
  var here = loadRow(surface, x, firstRow);
  var drains = false;
  // The row above, and in this row the neighbour on the side of smaller x.
  let earlier = 0xe0u | select(0u, 0x10u, x > 0) | select(0u, 1u, x == p.size.x - 1);
  for (var y = firstRow; y < endRow; y++) {
    let at = vec2i(x, y);
    let south = loadRow(surface, x, y + 1);
    let a = ahead(here, south);
    let b = behind(here, north);
    let lowest = least(a, b);
    let border = (p.openEdges != 0u) & any((at == vec2i(0)) | (at == p.size - 1));

    var flags = textureLoad(routes, at).x & POOL;
    flags |= select(select(0u, SEA, here.y <= p.seaLevelM), NO_GROUND, here.y == VOID_HEIGHT);
    flags |= select(0u, OUTLET, (flags != 0u) | border | (lowest == VOID_HEIGHT) | (i32(indexOf(at)) == p.sink));
    textureStore(routes, at, vec4u(flags));
    drains |= flags != 0u;

    let lower = marks(a == vec4f(lowest), b == vec4f(lowest)) & select(select(0u, earlier, lowest == here.y), 0xffu, lowest < here.y);
    var word = select(indexOf(neighbour(at, firstLeadingBit(lower) & 7u)), LABEL, flags != 0u);
    if ((flags | lower) == 0u) {
      word = LABEL + 1u + add_state(1u, 1u);
    }
    store_labels(indexOf(at), word);
    north = here;
    here = south;
  }
  if (drains) {
    store_state(2u, 1u);
  }
}
