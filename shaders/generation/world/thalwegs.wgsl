// The lines and depths of the ravines, as explained in src/generation/world/ravines.ts.
#include core/noise
#include drainage/routes

fn cell(at: vec2i) {
  var below = at;
  var sum = vec2f(0.0);
  for (var step = 0; step < REACH_CELLS; step++) {
    sum += vec2f(below - at) * f32(step < SMOOTHED_CELLS);
    let route = read_routes(below).x;
    below = select(neighbour(below, directionOf(route) & 7u), below, has(route, OUTLET));
  }
  let route = read_routes(at).x;
  var depthM = 0.0;
  var heads = 0.0;
  if (!has(route, OUTLET | SEA | SUBMERGED)) {
    let fallM = max(read_filled(at).x, p.seaLevelM) - max(read_filled(below).x, p.seaLevelM);
    let slope = max(fallM / (REACH_CELLS * p.cellM), 1e-6);
    let weak = fractal((vec2f(at) + 0.5) / p.provinceCells, 2u, 0.6, p.seed + 32u);
    heads = max(read_discharge(at).x, 0.0) / p.headM2 * exp2(min(HEAD_VARIETY * weak + p.steepening * log2(slope / USUAL_SLOPE), DENSEST));
    depthM = min(p.depthM * exp2(DEPTH_VARIETY * weak), p.fall * fallM) * max(heads - 1.0, 0.0) / (heads + DEEPENING) * smoothstep(0.3 * FLOOR_SLOPE, FLOOR_SLOPE, slope);
    depthM = max(depthM, min(p.channelM, CHANNEL_FALLS * fallM) * smoothstep(CHANNEL_HEADS, 4.0 * CHANNEL_HEADS, read_discharge(at).x / p.headM2));
  }
  let bank = clamp(p.bankCells * pow(heads + 1e-6, p.widening), NARROWEST, SEARCH_CELLS - 1.0);
  textureStore(lines, at, vec4f(sum / SMOOTHED_CELLS, depthM, f32(directionOf(route) & 7u) + bank / SEARCH_CELLS));
}
