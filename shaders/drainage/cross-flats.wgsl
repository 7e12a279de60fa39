// One generation of the breadth-first search over flats and lakes. Dry cells do not step into a lake: they knock, and
// the lake is entered in the next generation, at the least of the cells that were knocked on first.
#include drainage/basins
#include drainage/flats
#include drainage/frontier

// Marks an entry in the queue as a lake's number.
const LAKE = 0x80000000u;

fn routeAt(at: vec2i) -> u32 {
  return select(0u, textureLoad(routes, clampToGrid(at), 0).x, onGrid(at));
}

fn knock(lake: u32, at: vec2i, distance: u32) {
  let first = min_basins(word(lake, PASS), distance);
  if (first >= distance) {
    min_basins(word(lake, BEYOND), packed(at));
  }
  if (first == NONE) {
    push(LAKE | lake);
  }
}

fn visit(entry: u32) {
  var at = unpacked(entry);
  if (entry >= LAKE) {
    at = unpacked(load_basins(word(entry - LAKE, BEYOND)));
    store_nearness(indexOf(at), nearnessOf(at, load_basins(word(entry - LAKE, PASS))));
  }
  let kind = routeAt(at) & (FLAT | SUBMERGED);
  let distance = distanceOf(load_nearness(indexOf(at))) + 1u;
  var flat = 0u;
  var alike = 0u;
  for (var k = 0u; k < 8u; k++) {
    let route = routeAt(neighbour(at, k));
    flat |= u32(has(route, FLAT)) << k;
    alike |= u32((route & (FLAT | SUBMERGED)) == kind) << k;
  }
  // A diagonal may be closed only where there is a way round it.
  let optional = alike & 0xaau & ((alike << 1u) | (alike >> 1u) | (alike << 7u));
  for (; flat != 0u; flat &= flat - 1u) {
    let k = firstTrailingBit(flat);
    let other = neighbour(at, k);
    if (load_nearness(indexOf(other)) != 0u) {
      continue;
    }
    if (has(optional, 1u << k) && !diagonalsOpen(at + min(stepTo(k), vec2i(0)))) {
      continue;
    }
    if (kind == 0u && textureLoad(filled, other, 0).x != textureLoad(filled, at, 0).x) {
      continue;
    }
    var route = 0u;
    if (!has(kind, SUBMERGED)) {
      route = routeAt(other);
    }
    if (has(route, SUBMERGED)) {
      knock(route / (FLAG_MASK + 1u), other, distance);
    } else if (max_nearness(indexOf(other), nearnessOf(other, distance)) == 0u) {
      push(packed(other));
    }
  }
}
