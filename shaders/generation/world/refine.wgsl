// Starts a level of carving from the one before, as explained in src/generation/world/refine.ts.
#include core/solid-noise
#include domain/lookup

fn roughened(at: vec2i, place: vec3f, seed: u32, least: f32) -> f32 {
  let before = placeOn(p.coarserSize, vec2f(at));
  let height = cubic(coarser, p.coarserSize, before, true, least).x;
  let beside = vec2f(linear(coarser, p.coarserSize, before + vec2f(0.7, 0.4)).x, linear(coarser, p.coarserSize, before + vec2f(-0.4, 0.7)).x);
  return height + BUMPS * length(max(beside, vec2f(least)) - height) * solidFractal(place, BUMP_FREQUENCY * p.cellsPerUnit, 1u, 1.0, seed + 4u);
}

fn cell(at: vec2i) {
  let row = read_axes(vec2i(at.y, 0));
  let place = vec3f(read_axes(vec2i(at.x, 0)).xy * row.z, row.w);
  let onPlan = placeOn(p.planSize, vec2f(at));
  let seed = p.seed + 16u * (p.level + 1u);
  let grain = solidFractal(place, GRAIN_FREQUENCY * p.cellsPerUnit, 2u, 1.0, seed);
  textureStore(steepness, at, vec4f(linear(rock, p.planSize, onPlan).x * exp2(GRAIN * grain)));
#if SETTLED
  var side = cubic(coast, p.coastSize, placeOn(p.coastSize, vec2f(at)), true, UNBOUNDED).x;
  if (abs(side) < 1.0) {
    side += RAGGEDNESS * (1.0 - side * side) * solidFractal(place, COAST_FREQUENCY, 5u, 0.62, p.seed + 8u);
  }
  let way = select(-1.0, 1.0, side > 0.0);
  let top = clamp(3.0 * side, -1.0, 1.0) * max(way * roughened(at, place, seed, UNBOUNDED), LEAST_HEIGHT);
#else
  let bed = cubic(shore, p.planSize, onPlan, false, UNBOUNDED);
  var top = bed.x + bed.y * solidFractal(place, FLOOR_FREQUENCY, FLOOR_OCTAVES, FLOOR_GAIN, p.seed);
  if (top > 0.0) {
    top = min(max(roughened(at, place, seed, 0.0), 0.01 * top), SHORE_RISE * top);
  }
#endif
  textureStore(surface, at, vec4f(top));
}
