// The water that streams add to the soil, as explained in src/climate/seepage.ts.
#include drainage/upstream

fn root(at: vec2i, route: u32) {}

fn climb(at: vec2i, route: u32, receiver: vec2i) {
  let rise = (read_filled(at).x - max(read_filled(receiver).x, p.seaLevelM)) * p.perRiseM;
  let span = p.perLengthM / inverseLength(read_rows(vec2i(0, at.y)), directionOf(route));
  let own = RIVER_SEEP_MM * pow(max(read_discharge(at).x / p.riverFlow, 1e-9), SEEP_POWER);
  let passed = bitcast<f32>(load_seeps(indexOf(receiver))) * exp(-rise - span);
  store_seeps(indexOf(at), bitcast<u32>(max((own - LEAST_SEEP_MM) / (1.0 + 0.5 * rise / span), passed)));
}

fn store(at: vec2i, route: u32) {
  textureStore(seep, at, vec4f(bitcast<f32>(load_seeps(indexOf(at)))));
}
