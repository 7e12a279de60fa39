// Sums the mass balance downstream, as explained in src/processes/glacier/ice-flow.ts. A total is published as its bits plus one.
#include drainage/downstream
#include glacier/shape

fn passedOn(at: vec2i, route: u32, inflowKm2: f32) -> f32 {
  let row = read_rows(vec2i(0, at.y));
  let balance = min((read_surface(at).x - p.snowLineM) / FULL_SNOW_M, 1.0);
  let cells = select(1.0, max(halfWidthM(inflowKm2) * row.y, 1.0), balance < 0.0);
  return select(max(inflowKm2 + balance * cells * row.w * 1e-6, 0.0), 0.0, has(route, SEA | NO_GROUND));
}

fn prepare(at: vec2i, route: u32) {
  store_totals(indexOf(at), bitcast<u32>(passedOn(at, route, 0.0)) + 1u);
}

fn arrive(at: vec2i, route: u32, donor: vec2i) -> bool {
  var sum = 0.0;
  for (var donors = donorsOf(route); donors != 0u; donors &= donors - 1u) {
    let word = load_totals(indexOf(neighbour(at, firstTrailingBit(donors))));
    if (word == 0u) {
      return false;
    }
    sum += bitcast<f32>(word - 1u);
  }
  return swap_totals(indexOf(at), bitcast<u32>(passedOn(at, route, sum)) + 1u) == 0u;
}

fn missed(at: vec2i) -> bool {
  return load_totals(indexOf(at)) != 0u;
}

#if STORE
fn store(at: vec2i, route: u32) {
  textureStore(iceFlow, at, vec4f(bitcast<f32>(load_totals(indexOf(at)) - 1u)));
}
#endif
