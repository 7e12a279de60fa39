// Chooses each cell's receiver. Its neighbours still read its route, so the choice is left in the spent queue.
#include drainage/window
#include drainage/flats

// The nearest neighbour at the same level, and in a lake the nearest under water, unless this is the lake's exit.
fn acrossFlat(at: vec2i, route: u32, level: u32) -> u32 {
  let own = distanceOf(load_nearness(indexOf(at)));
  var best = 0u;
  var bestNearness = 0u;
  var bestWet = false;
  for (var rest = level; rest != 0u; rest &= rest - 1u) {
    let k = firstTrailingBit(rest);
    let other = neighbour(at, k);
    let found = load_nearness(indexOf(other));
    if (distanceOf(found) >= own) {
      continue;
    }
    // A cell that drains by itself is the nearest of all. Ties go to the earlier cell, so that all cells agree.
    let nearness = select(found, NONE, found == 0u);
    let wet = has(route, SUBMERGED) && has(textureLoad(routes, other, 0).x, SUBMERGED);
    let nearer = nearness > bestNearness || (nearness == bestNearness && indexOf(other) < indexOf(neighbour(at, best)));
    if ((wet && !bestWet) || (wet == bestWet && nearer)) {
      best = k;
      bestNearness = nearness;
      bestWet = wet;
    }
  }
  return ((best + 1u) << DIRECTION_SHIFT) | select(0u, EXIT, has(route, SUBMERGED) && !bestWet);
}

fn slopes(own: f32, others: vec4f, row: vec4f, bits: u32) -> vec4f {
  let chance = vec4f(vec4i((vec4u(bits) >> vec4u(0u, 4u, 8u, 12u)) & vec4u(15u)));
  let drops = own - clamp(others, vec4f(p.seaLevelM), vec4f(own));
  return (drops * row.xzyz) * (1.0 - chance * (p.jitter / 16.0));
}

fn column(x: i32, firstRow: i32, endRow: i32) {
  var north = loadRow(filled, x, firstRow - 1);
  var here = loadRow(filled, x, firstRow);
  for (var y = firstRow; y < endRow; y++) {
    let at = vec2i(x, y);
    let south = loadRow(filled, x, y + 1);
    let a = ahead(here, south);
    let b = behind(here, north);
    let route = textureLoad(routes, at, 0).x;
    let row = textureLoad(rows, vec2i(0, y), 0);
    let bits = hash(at, p.seed);
    let slopesA = slopes(here.y, a, row, bits);
    let slopesB = slopes(here.y, b, row, bits >> 16u);
    let steepest = vec4f(-least(-slopesA, -slopesB));
    let lower = marks((slopesA == steepest) & (a < vec4f(here.y)), (slopesB == steepest) & (b < vec4f(here.y)));
    var choice = select((firstTrailingBit(lower) + 1u) << DIRECTION_SHIFT, 0u, has(route, OUTLET));
    if (has(route, FLAT)) {
      choice = acrossFlat(at, route, marks(a == vec4f(here.y), b == vec4f(here.y)));
    }
    store_queue(indexOf(at), choice | (route & FLAG_MASK));
    north = here;
    here = south;
  }
}
