// Packs what a picture of the drainage needs, as described in src/drainage/textures.ts.
#include core/hash

fn cell(at: vec2i) {
  let basin = read_marks(at).x;
  let colour = select(1u + hash(vec2i(i32(basin), 0), 3u) % 255u, 0u, basin == 0u);
  let chosen = select(0u, CHOSEN, basin != 0u && basin == p.label);
  let flow = u32(clamp((bitcast<i32>(read_discharge(at).x) >> DROPPED_BITS) - LEAST_FLOW_CODE, 0, FLOW_MASK));
  let route = read_routes(at).x & ((1u << FLOW_SHIFT) - 1u);
  textureStore(marks, at, vec4u(route | chosen | (flow << FLOW_SHIFT) | (colour << BASIN_SHIFT)));
  let depth = read_filled(at).x - read_surface(at).x;
  textureStore(depths, at, vec4f(select(-read_depths(at).x, depth, depth > 0.0)));
}
