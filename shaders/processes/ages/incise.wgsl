// Stream power, as explained in src/processes/ages/incise.ts. `tops` is the water's surface after the cut, and `rises` how far
// above it a deposit may reach.
#include core/hash
#include core/stream-power
#include drainage/upstream

struct Reach {
  top: f32,
  rise: f32,
  change: f32,
}

fn reachAt(at: vec2i, route: u32, receiver: vec2i) -> Reach {
  let height = read_change(at).x;
  let hardness = read_hardness(at).x;
  let below = bitcast<f32>(load_tops(indexOf(receiver)));
  let lengthM = 1.0 / inverseLength(read_rows(vec2i(0, at.y)), directionOf(route));
  let flow = log2(max(read_discharge(at).x * p.perDischarge, 1e-30));
  let talus = p.talusSlope * exp2(SOFT_TALUS * min(hardness, 0.0));
  let graded = min(p.alluvialSlope * exp2(COARSE_LOAD * hardness - ALLUVIAL_CONCAVITY * max(flow, log2(p.leastFlow))), talus) * lengthM;
  let drop = height - below;
  let aboveHead = min(p.headFlow / (max(read_discharge(at).x * p.perDischarge, 1e-12) * clamp(2.0 * drop / lengthM, 0.3, 2.0)), 1e15);
  let power = p.cuttingM / lengthM * exp2(p.concavity * flow - hardness) / (1.0 + aboveHead * aboveHead);
  let cut = max(max((drop - graded) * incisionShare(power), drop - talus * lengthM), 0.0);
  let bank = graded + BACKFILL * bitcast<f32>(load_rises(indexOf(receiver)));
  let change = select(-cut, max(-cut, bank - drop), p.alluvialSlope > 0.0);
  return Reach(max(height - cut, below), max(bank - max(drop - cut, 0.0), 0.0), change);
}

fn root(at: vec2i, route: u32) {
  store_tops(indexOf(at), bitcast<u32>(max(read_change(at).x, p.seaLevelM)));
}

fn climb(at: vec2i, route: u32, receiver: vec2i) {
  let reach = reachAt(at, route, receiver);
  store_tops(indexOf(at), bitcast<u32>(reach.top));
  store_rises(indexOf(at), bitcast<u32>(reach.rise));
}

fn store(at: vec2i, route: u32) {
  var amount = 0.0;
  if (!has(route, OUTLET)) {
    amount = reachAt(at, route, neighbour(at, directionOf(route))).change;
  } else if (has(route, SEA) && p.alluvialSlope > 0.0) {
    amount = p.seaLevelM - read_change(at).x + DELTA_TOP * p.alluvialSlope / read_rows(vec2i(0, at.y)).y;
  }
  let units = amount * read_rows(vec2i(0, at.y)).w * p.perAreaM2 * GROUND_UNITS_PER_M;
  textureStore(change, at, vec4f(floor(units + dither(hash(at, p.seed)).x) * (1.0 / GROUND_UNITS_PER_M)));
}
