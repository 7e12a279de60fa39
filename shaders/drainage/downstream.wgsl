// The sweep of src/drainage/downstream.ts. The shader that includes it defines:
//   Sum, what a cell gathers;
//   take(sum, donor), which adds a donor and says whether it was published;
//   finish(sum, at, route), which publishes the cell and says whether this thread was the first to do so.
#include drainage/routes
#include drainage/frontier

fn walk(x: i32, firstRow: i32, endRow: i32, anyCell: bool) {
  var y = firstRow;
  var at = vec2i(0);
  var walking = false;
  var settled = 0u;
  // One loop both scans and walks, so that threads in step with each other seldom wait.
  while (walking || y < endRow) {
    if (!walking) {
      at = vec2i(x, y);
      y++;
    }
    let route = textureLoad(routes, at, 0).x;
    var donors = donorsOf(route);
    var ready = walking || anyCell || donors == 0u;
    var sum = Sum();
    for (; ready && donors != 0u; donors &= donors - 1u) {
      ready = take(&sum, neighbour(at, firstTrailingBit(donors)));
    }
    walking = false;
    if (ready && finish(sum, at, route)) {
      settled++;
      walking = !has(route, OUTLET);
      at = neighbour(at, directionOf(route) & 7u);
    }
    if (walking && settled >= MAX_WALK) {
      push(packed(at));
      walking = false;
    }
  }
  add_state(6u, settled);
}

#if VISIT
fn visit(entry: u32) {
  let at = unpacked(entry);
  walk(at.x, at.y, at.y + 1, true);
}
#else
fn column(x: i32, firstRow: i32, endRow: i32) {
  walk(x, firstRow, endRow, p.rescan != 0u);
}
#endif
