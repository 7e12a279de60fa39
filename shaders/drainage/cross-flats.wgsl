// One generation of the breadth-first search over flats and lakes. A cell takes a receiver from the neighbours that
// were visited before it, and claims the others for the next generation. Dry cells do not step into a lake: they
// knock, and the lake is entered in the next generation, at the least of the cells that were knocked on first.
#include drainage/basins
#include drainage/flats
#include drainage/frontier

// Marks an entry in the queue as a lake's number.
const LAKE = 0x80000000u;
// A flat cell is never an outlet or a void, so the search borrows those flags.
const CLAIMED = OUTLET;
const VISITED = NO_GROUND;
// A visited cell keeps its generation and its tie-break above its direction.
const TIE_SHIFT = 12u;
const GENERATION_SHIFT = TIE_SHIFT + TIE_BITS;

fn knock(lake: u32, at: vec2i, generation: u32) {
  if (generation > load_basins(word(lake, PASS))) {
    return;
  }
  min_basins(word(lake, BEYOND), packed(at));
  if (min_basins(word(lake, PASS), generation) == NONE) {
    push(LAKE | lake);
  }
}

fn indicesFrom(at: vec2i, k: u32) -> vec4u {
  return vec4u(indexOf(across(at, k)), indexOf(across(at, k + 1u)), indexOf(across(at, k + 2u)), indexOf(across(at, k + 3u)));
}

fn routesAt(indices: vec4u) -> vec4u {
  return vec4u(load_labels(indices.x), load_labels(indices.y), load_labels(indices.z), load_labels(indices.w));
}

// Higher for a better receiver, and 0 for none: under the same lake first, then visited earlier, then by tie-break.
fn ranks(routes: vec4u, kind: u32, generation: u32) -> vec4u {
  let age = (generation - (routes >> vec4u(GENERATION_SHIFT))) & vec4u(AGE_MASK);
  let rank = ((routes & vec4u(kind & SUBMERGED)) << vec4u(20u)) | (age << vec4u(TIE_BITS)) | ((routes >> vec4u(TIE_SHIFT)) & vec4u(TIE_MASK));
  return select(vec4u(0u), rank, ((routes & vec4u(FLAT | VISITED)) == vec4u(FLAT | VISITED)) & (age != vec4u(0u)));
}

fn bitsOf(mask: u32, first: u32) -> vec4u {
  return (vec4u(mask >> first) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u);
}

fn visit(entry: u32, generation: u32) -> u32 {
  var at = unpacked(entry);
  if (entry >= LAKE) {
    at = unpacked(load_basins(word(entry - LAKE, BEYOND)));
  }
  let kind = load_labels(indexOf(at)) & (FLAT | SUBMERGED);
  let indicesA = indicesFrom(at, 0u);
  let indicesB = indicesFrom(at, 4u);
  let a = routesAt(indicesA);
  let b = routesAt(indicesB);
  let others = marks(indicesA != vec4u(indexOf(at)), indicesB != vec4u(indexOf(at)));
  var ranksA = ranks(a, kind, generation);
  var ranksB = ranks(b, kind, generation);
  var open = others & marks((a & vec4u(FLAT | CLAIMED)) == vec4u(FLAT), (b & vec4u(FLAT | CLAIMED)) == vec4u(FLAT));

  // Flat neighbours are always level with each other, so heights matter only where the search starts.
  if (generation <= 1u) {
    let height = read_filled(at).x;
    var level = 0u;
    for (var k = 0u; k < 8u; k++) {
      level |= u32(read_filled(across(at, k)).x == height) << k;
    }
    open &= level;
    let draining = level & marks((a & vec4u(FLAT)) == vec4u(0u), (b & vec4u(FLAT)) == vec4u(0u));
    ranksA = bitsOf(draining, 0u);
    ranksB = bitsOf(draining, 4u);
  }

  // Dry ground does not step diagonally between two cells of a lake, whose water may take the other diagonal.
  let wet = marks((a & vec4u(SUBMERGED)) != vec4u(0u), (b & vec4u(SUBMERGED)) != vec4u(0u));
  let usable = ~select(0xaau & ~wet & (wet << 1u) & ((wet >> 1u) | (wet << 7u)), 0u, has(kind, SUBMERGED));
  open &= usable;
  ranksA *= bitsOf(usable, 0u);
  ranksB *= bitsOf(usable, 4u);

  if (kind != 0u) {
    let high = max(ranksA, ranksB);
    let best = vec4u(max(max(high.x, high.y), max(high.z, high.w)));
    // Ties go to the earlier cell, so that all cells agree.
    let tiedA = select(vec4u(NONE), indicesA * 8u + vec4u(0u, 1u, 2u, 3u), ranksA == best);
    let tied = min(tiedA, select(vec4u(NONE), indicesB * 8u + vec4u(4u, 5u, 6u, 7u), ranksB == best));
    let k = min(min(tied.x, tied.y), min(tied.z, tied.w)) & 7u;
    let found = ((k + 1u) << DIRECTION_SHIFT) | (tieBreak(at) << TIE_SHIFT) | (generation << GENERATION_SHIFT);
    store_labels(indexOf(at), kind | CLAIMED | VISITED | select(0u, EXIT, entry >= LAKE) | found);
  }

  // A diagonal may be closed only where there is a way round it.
  let alike = others & marks((a & vec4u(FLAT | SUBMERGED)) == vec4u(kind), (b & vec4u(FLAT | SUBMERGED)) == vec4u(kind));
  open &= ~(alike & ((alike << 1u) | (alike >> 1u) | (alike << 7u)) & closedDiagonals(at));
  var doors = select(open & wet, 0u, has(kind, SUBMERGED));
  open &= ~doors;
  if (doors != 0u) {
    for (; doors != 0u; doors &= doors - 1u) {
      let other = neighbour(at, firstTrailingBit(doors));
      let route = load_labels(indexOf(other));
      if (!has(route, CLAIMED)) {
        knock(route >> LAKE_SHIFT, other, generation);
      }
    }
  }
  for (; open != 0u; open &= open - 1u) {
    let other = neighbour(at, firstTrailingBit(open));
    if (!has(or_labels(indexOf(other), CLAIMED), CLAIMED)) {
      push(packed(other));
    }
  }
  return NONE;
}
