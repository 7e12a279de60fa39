// The sweep of src/drainage/downstream.ts. The shader that includes it defines:
//   prepare(at, route), which finishes a source, and with PREPARE_ALL readies any other cell's words;
//   arrive(at, route, donor), for each finished donor, which says whether this thread has finished the cell;
//   missed(at), whether a finished cell may have to arrive again;
//   store(at, route), which writes the cell's result once all are finished.
// With CARRIED a thread carries its sum and writes results as it goes. In place of `store`, the shader then defines
// depart(at), where a walk starts or resumes, and rest(at), where it is cut off.
#include drainage/routes

#if PREPARE
fn cell(at: vec2i) {
  prepare(at, read_routes(at).x);
}
#elif STORE
fn cell(at: vec2i) {
  store(at, read_routes(at).x);
}
#else
#include drainage/frontier

// `starts` has a bit for each finished cell in the column below `top`. Returns how many more it finishes.
fn walk(top: vec2i, starts: u32) -> u32 {
  var left = starts;
  var at = top;
  var route = u32(OUTLET);
  var finished = 0u;
  // One loop both starts and continues walks, so that threads in step with each other seldom wait.
  while (!has(route, OUTLET) | (left != 0u)) {
    if (has(route, OUTLET)) {
      at = top + vec2i(0, i32(firstTrailingBit(left)));
      left &= left - 1u;
      route = read_routes(at).x;
#if CARRIED
      depart(at);
#endif
    }
    if (has(route, OUTLET)) {
      continue;
    }
    let donor = at;
    at = neighbour(at, directionOf(route));
    route = read_routes(at).x;
    let last = arrive(at, route, donor);
    finished += u32(last);
    if (last & (finished >= MAX_WALK)) {
#if CARRIED
      rest(at);
#endif
      push(packed(at));
    }
    route |= u32(!last | (finished >= MAX_WALK)) * OUTLET;
  }
  return finished;
}

fn visit(entry: u32, generation: u32) -> u32 {
  add_state(STATE_WORDS - 1u, walk(unpacked(entry), 1u));
  return NONE;
}

fn column(x: i32, firstRow: i32, endRow: i32) {
  var starts = 0u;
  var sources = 0u;
  for (var y = firstRow; y < endRow; y++) {
    let route = read_routes(vec2i(x, y)).x;
    var start = donorsOf(route) == 0u;
    if (p.rescan != 0u) {
      start = missed(vec2i(x, y));
    } else if (start) {
      sources++;
#if PREPARE_ALL
#else
      prepare(vec2i(x, y), route);
#endif
    }
    starts |= u32(start & !has(route, OUTLET)) << u32(y - firstRow);
  }
  add_state(STATE_WORDS - 1u, walk(vec2i(x, firstRow), starts) + sources);
}
#endif
