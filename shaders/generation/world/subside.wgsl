// Sinks the carved land, as explained in src/generation/world/subside.ts.
#include domain/lookup

fn cell(at: vec2i) {
  let plan = cubic(shore, p.planSize, placeOn(p.planSize, vec2f(at)), false, UNBOUNDED);
  let height = read_surface(at).x * select(p.seaScale, p.landScale, read_surface(at).x > 0.0);
  let depth = p.depthM * plan.z;
  let sunk = height - 2.0 * depth * depth / (depth + max(height, 0.0) + 1e-9);
  textureStore(heights, at, vec4f(select(sunk, sunk * sunk / (sunk + p.sagM * plan.w), sunk > 0.0)));
}
