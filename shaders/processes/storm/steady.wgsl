// How far steady water stands above the filled surface, as explained in src/processes/storm/steady.ts.
#include drainage/upstream

fn root(at: vec2i, route: u32) {}

fn climb(at: vec2i, route: u32, receiver: vec2i) {
  let drop = read_filled(at).x - max(read_filled(receiver).x, p.seaLevelM);
  let slope = max(drop * inverseLength(read_rows(vec2i(0, at.y)), directionOf(route)), LEAST_SLOPE);
  let conveyance = max(read_discharge(at).x * p.roughness * inverseSqrt(slope), 1e-30);
  let depth = min(pow(conveyance / (STRIP_SHARE * p.cellSizeM), 0.6), pow(conveyance / V_CONVEYANCE, 0.375));
  let backed = bitcast<f32>(load_rises(indexOf(receiver))) - drop;
  store_rises(indexOf(at), bitcast<u32>(max(select(depth, 0.0, has(route, SUBMERGED)), backed)));
}

fn store(at: vec2i, route: u32) {
  textureStore(heads, at, vec4f(bitcast<f32>(load_rises(indexOf(at)))));
}
