// Sets a level's ground on the plan, as explained in src/generation/world/seat.ts.
#include refine/place
#include domain/lookup

fn cell(at: vec2i) {
  let place = placeOf(at);
  let onPlan = placeOn(p.planSize, vec2f(at));
  let seed = p.seed + 16u * (p.level + 1u);
  let grain = GRAIN * solidFractal(place, GRAIN_FREQUENCY * p.cellsPerUnit, 2u, 1.0, seed) + p.variety * solidFractal(place, MASSIF_FREQUENCY, 3u, 0.8, p.seed + 11u);
  textureStore(steepness, at, vec4f(linear(rock, p.planSize, onPlan).x * exp2(grain)));
  let bed = cubic(shore, p.planSize, onPlan, false, UNBOUNDED);
  var top = p.heightM * (bed.x + bed.y * solidFractal(place, FLOOR_FREQUENCY, FLOOR_OCTAVES, FLOOR_GAIN, p.seed));
  if (top > 0.0) {
    let inset = min(vec2f(at), vec2f(p.size - 1 - at)) + vec2f(f32(p.wrap) * 9.0, 0.0);
    let bends = vec2f(solidFractal(place, BEND_FREQUENCY, 2u, 0.5, p.seed + 5u), solidFractal(place, BEND_FREQUENCY, 2u, 0.5, p.seed + 9u));
    let before = placeOn(p.coarserSize, vec2f(at) + p.bend * saturate(inset / 6.0) * bends);
    let height = cubic(coarser, p.coarserSize, before, true, 0.0).x;
    let beside = vec2f(linear(coarser, p.coarserSize, before + vec2f(0.7, 0.4)).x, linear(coarser, p.coarserSize, before + vec2f(-0.4, 0.7)).x);
    let bump = p.bumps * length(max(beside, vec2f(0.0)) - height) * solidFractal(place, BUMP_FREQUENCY * p.cellsPerUnit, 1u, 1.0, seed + 4u);
    top = min(max(height + bump, 0.01 * top), SHORE_RISE * top);
  }
  textureStore(surface, at, vec4f(top));
}
