// Height above nearest drainage. Each cell hands the level of its river up to its donors.
#include drainage/upstream

fn root(at: vec2i, route: u32) {
  store_levels(indexOf(at), bitcast<u32>(max(read_filled(at).x, p.seaLevelM)));
}

fn climb(at: vec2i, route: u32, receiver: vec2i) {
  let river = read_discharge(at).x >= p.riverFlow;
  store_levels(indexOf(at), select(load_levels(indexOf(receiver)), bitcast<u32>(read_filled(at).x), river));
}

fn store(at: vec2i, route: u32) {
  let above = read_filled(at).x - bitcast<f32>(load_levels(indexOf(at)));
  textureStore(hand, at, vec4f(select(above, VOID_HEIGHT, has(route, SEA | NO_GROUND))));
}
