// The marks are described in src/drainage/mark-water.ts. `ways` has the same layout, and gathers the cells below a source
// that are no sources themselves: those in a lake, or below one that has evaporated much of its river.
#include drainage/routes
#include drainage/frontier

fn wordsAcross() -> u32 {
  return (u32(p.size.x) + MARKS_A_WORD - 1u) / MARKS_A_WORD;
}

fn isSource(at: vec2i, route: u32) -> bool {
  return !has(route, OUTLET) & ((route & (SUBMERGED | EXIT)) != SUBMERGED) & (read_discharge(at).x >= p.riverFlow);
}

// Says whether the mark is new.
fn markWay(at: vec2i) -> bool {
  let bit = u32(TO_SAMPLE) << (2u * (u32(at.x) % MARKS_A_WORD));
  return (or_ways(u32(at.y) * wordsAcross() + u32(at.x) / MARKS_A_WORD, bit) & bit) == 0u;
}

fn walkOn(start: vec2i) {
  var at = start;
  var route = read_routes(at).x;
  for (var steps = 0; steps < MAX_WALK; steps++) {
    if (has(route, OUTLET)) {
      return;
    }
    at = neighbour(at, directionOf(route));
    route = read_routes(at).x;
    if (isSource(at, route) || !markWay(at)) {
      return;
    }
  }
  push(packed(at));
}

fn visit(entry: u32, generation: u32) -> u32 {
  walkOn(unpacked(entry));
  return NONE;
}

#if SCAN
fn item(index: u32) {
  let words = wordsAcross() * u32(p.size.y);
  if (index >= words) {
    let number = index - words;
    if (number < p.startCount) {
      let start = cellOf(read_starts(vec2i(vec2u(number % STARTS_A_ROW, number / STARTS_A_ROW))).x);
      if (markWay(start)) {
        walkOn(start);
      }
    }
    return;
  }
  let place = vec2i(vec2u(index % wordsAcross(), index / wordsAcross()));
  let first = place * vec2i(MARKS_A_WORD, 1);
  var bits = 0u;
  var sources = 0u;
  for (var i = 0; i < min(MARKS_A_WORD, p.size.x - first.x); i++) {
    let at = first + vec2i(i, 0);
    let route = read_routes(at).x;
    let mouth = has(route, EXIT) | ((route & (POOL | OUTLET)) == (POOL | OUTLET));
    let source = isSource(at, route);
    bits |= (select(0u, IN_LAKE, mouth | has(route, SUBMERGED)) | select(0u, TO_SAMPLE, mouth | source)) << u32(2 * i);
    sources |= u32(source) << u32(i);
  }
  textureStore(waterMarks, place, vec4u(bits));
  for (; sources != 0u; sources &= sources - 1u) {
    walkOn(first + vec2i(i32(firstTrailingBit(sources)), 0));
  }
}
#elif STORE
fn item(index: u32) {
  let place = vec2i(vec2u(index % wordsAcross(), index / wordsAcross()));
  if (place.y < p.size.y && load_ways(index) != 0u) {
    textureStore(waterMarks, place, read_waterMarks(place) | vec4u(load_ways(index)));
  }
}
#endif
