// The ice over a cell and what it cuts, as explained in src/processes/glacier/troughs.ts.
#include core/noise
#include core/wrap
#include glacier/shape

fn cell(at: vec2i) {
  let own = read_surface(at).x;
  let row = read_rows(vec2i(0, at.y));
  var cutM = 0.0;
  var weights = 0.0;
  var topM = 0.0;
  for (var dy = -p.reach; dy <= p.reach; dy++) {
    for (var dx = -p.reach; dx <= p.reach; dx++) {
      let other = wrapped(at + vec2i(dx, dy));
      let flowKm2 = select(0.0, read_iceFlow(clampToGrid(other)).x, onGrid(other));
      if (flowKm2 <= LEAST_FLOW_KM2 || min(own, read_surface(other).x) == VOID_HEIGHT) {
        continue;
      }
      let bedM = read_surface(other).x;
      let widthM = halfWidthM(flowKm2);
      let across = length(vec2f(vec2i(dx, dy)) / row.xy) / widthM;
      let strength = smoothstep(LEAST_FLOW_KM2, 4.0 * LEAST_FLOW_KM2, flowKm2) * (1.0 - smoothstep(0.6, 1.0, length(vec2f(vec2i(dx, dy))) / (f32(p.reach) + 0.5)));
      let soft = max(1.0 + ROCK_VARIETY * fractal(vec2f(other) * p.basinsPerCell, 2u, 0.6, p.seed), 0.0);
      let deepeningM = max(DEEPENING_M * pow(min(flowKm2, MOST_FLOW_KM2), DEEPENING_POWER) * soft - PONDING * (read_filled(other).x - bedM), 0.0);
      let wallM = WALL_SLOPE * widthM * select(across - 0.5, 0.5 * across * across, across < 1.0);
      cutM = max(cutM, strength * (own - bedM + deepeningM - wallM));
      let weight = strength * widthM * max(1.0 - 0.5 * across * across, 0.0);
      weights += weight;
      topM += weight * (bedM - own + THICKNESS * widthM);
    }
  }
  cutM = clamp(p.share * cutM * exp2(KNOLLS * fractal(2.3 * vec2f(at) * p.basinsPerCell, 2u, 0.7, p.seed + 2u)), 0.0, max(own - p.lowestM, 0.0));
  let cover = min(weights / HALF_WIDTH_M, 1.0);
  textureStore(glaciers, at, vec4f(cutM, cover * (own + topM / max(weights, 1.0)), cover, 0.0));
  replace_surface(at, vec4f(own - cutM));
}
