// Turns each cell's label into its route: the steepest way down the filled surface, or else FLAT, with a submerged
// cell's lake above its flags. The search of the flats starts from the cells that drain and have a level neighbour.
#include core/hash
#include drainage/window
#include drainage/frontier

fn readHeight(at: vec2i) -> f32 {
  return read_filled(at).x;
}

fn slopes(own: f32, others: vec4f, row: vec4f, bits: u32) -> vec4f {
  let chance = vec4f(vec4i((vec4u(bits) >> vec4u(0u, 4u, 8u, 12u)) & vec4u(15u)));
  let drops = own - clamp(others, vec4f(p.seaLevelM), vec4f(own));
  return (drops * row.xzyz) * (1.0 - chance * (p.jitter / 16.0));
}

fn walled(heights: vec4f) -> vec4f {
  return select(heights, vec4f(WALL), heights == vec4f(VOID_HEIGHT));
}

fn column(x: i32, firstRow: i32, endRow: i32) {
  var north = loadRow(x, firstRow - 1);
  var here = loadRow(x, firstRow);
  for (var y = firstRow; y < endRow; y++) {
    let at = vec2i(x, y);
    let south = loadRow(x, y + 1);
    let a = walled(ahead(here, south));
    let b = walled(behind(here, north));
    let label = load_labels(indexOf(at));
    let row = read_rows(vec2i(0, y));
    let bits = hash(at, p.seed);
    let slopesA = slopes(here.y, a, row, bits);
    let slopesB = slopes(here.y, b, row, bits >> 16u);
    let steepest = vec4f(-least(-slopesA, -slopesB));
    let lower = marks((slopesA == steepest) & (a < vec4f(here.y)), (slopesB == steepest) & (b < vec4f(here.y)));
    let kind = select(select(0u, SEA, here.y <= p.seaLevelM), NO_GROUND, here.y == VOID_HEIGHT);
    // A cell beside a void was an outlet for the filling, and stays one only if there is no lower ground.
    let border = (p.openEdges != 0u) & any((at == vec2i(0)) | (at == p.size - 1));
    let outlet = has(label, OWN) & ((kind != 0u) | border | (lower == 0u));
    var route = select((firstTrailingBit(lower) + 1u) << DIRECTION_SHIFT, OUTLET | kind, outlet);
    if (route == 0u) {
      let lake = load_lakes(basinOf(label));
      route = FLAT | select(0u, SUBMERGED | (lake << LAKE_SHIFT), read_surface(at).x < here.y);
    } else if ((kind == 0u) & any((a == vec4f(here.y)) | (b == vec4f(here.y)))) {
      push(packed(at));
    }
    store_labels(indexOf(at), route);
    north = here;
    here = south;
  }
}
