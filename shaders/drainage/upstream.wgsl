// The sweep of src/drainage/upstream.ts. The shader that includes it defines:
//   root(at, route), which publishes an outlet's words;
//   climb(at, route, receiver), which publishes a cell's words from its receiver's;
//   store(at, route), which writes the cell's result once all are published.
#include drainage/routes
#include drainage/frontier

fn cell(at: vec2i) {
  let route = read_routes(at).x;
#if STORE
  store(at, route);
#else
  if (has(route, OUTLET)) {
    root(at, route);
    for (var donors = donorsOf(route); donors != 0u; donors &= donors - 1u) {
      push(packed(neighbour(at, firstTrailingBit(donors))));
    }
  }
#endif
}

var<private> steps: u32;

fn visit(entry: u32, generation: u32) -> u32 {
  let at = unpacked(entry);
  let route = read_routes(at).x;
  climb(at, route, neighbour(at, directionOf(route)));
  var donors = donorsOf(route);
  steps++;
  if (donors == 0u) {
    steps = 0u;
    return NONE;
  }
  var stem = neighbour(at, firstTrailingBit(donors));
  donors &= donors - 1u;
  if (donors != 0u) {
    var most = abs(read_discharge(stem).x);
    for (; donors != 0u; donors &= donors - 1u) {
      let other = neighbour(at, firstTrailingBit(donors));
      let flow = abs(read_discharge(other).x);
      push(packed(select(other, stem, flow > most)));
      stem = select(stem, other, flow > most);
      most = max(most, flow);
    }
  }
  if (steps < MAX_WALK) {
    return packed(stem);
  }
  steps = 0u;
  push(packed(stem));
  return NONE;
}
