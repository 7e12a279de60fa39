// Deltas and shelves, as explained in src/processes/ages/shelf.ts.
#include drainage/routes

fn roomAt(at: vec2i) -> i32 {
  return i32(clamp(read_change(at).x * GROUND_UNITS_PER_M, 0.0, f32(1i << LOAD_BITS)));
}

fn passedBy(at: vec2i) -> i32 {
  let load = bitcast<i32>(read_gains(at).x);
  if (load <= 0) {
    return 0;
  }
  return max(load - roomAt(at), load >> 1u) / 3;
}

fn cell(at: vec2i) {
  var load = bitcast<i32>(read_gains(at).x);
  if (has(read_routes(at).x, SEA)) {
    let passed = passedBy(at);
    for (var k = 0u; k < 8u; k++) {
      let other = across(at, k);
      let shift = 1u + 2u * (k & 1u);
      let net = (passedBy(other) >> shift) - (passed >> shift);
      if (net != 0 && has(read_routes(other).x, SEA)) {
        load += net;
      }
    }
    if (p.last != 0u) {
      let kept = min(load, roomAt(at));
      count_leftLow(u32(load - kept));
      load = kept;
    }
  }
  replace_gains(at, vec4u(bitcast<u32>(load)));
}
