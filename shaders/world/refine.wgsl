// Starts a level of carving from the one before, as explained in src/world/refine.ts.
#include core/solid-noise
#include world/lookup

fn cell(at: vec2i) {
  let row = read_axes(vec2i(at.y, 0));
  let place = vec3f(read_axes(vec2i(at.x, 0)).xy * row.z, row.w);
  let onPlan = placeOn(p.planSize, vec2f(at));
  let bed = cubic(shore, p.planSize, onPlan, false);
  let floor = bed.x + bed.y * solidFractal(place, FLOOR_FREQUENCY, FLOOR_OCTAVES, FLOOR_GAIN, p.seed);
  let seed = p.seed + 16u * (p.level + 1u);
  let grain = solidFractal(place, GRAIN_FREQUENCY * p.cellsPerUnit, 2u, 1.0, seed);
  textureStore(steepness, at, vec4f(linear(rock, p.planSize, onPlan).x * exp2(GRAIN * grain)));
  var top = floor;
  if (floor > 0.0) {
    let before = placeOn(p.coarserSize, vec2f(at));
    let height = cubic(coarser, p.coarserSize, before, true).x;
    let beside = vec2f(linear(coarser, p.coarserSize, before + vec2f(0.7, 0.4)).x, linear(coarser, p.coarserSize, before + vec2f(-0.4, 0.7)).x);
    let bump = BUMPS * length(max(beside, vec2f(0.0)) - height) * solidFractal(place, BUMP_FREQUENCY * p.cellsPerUnit, 1u, 1.0, seed + 4u);
    top = min(max(height + bump, 0.01 * floor), SHORE_RISE * floor);
  }
  textureStore(surface, at, vec4f(top));
}
