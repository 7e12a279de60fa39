// Where a cell lies in the world, as in src/generation/refine/place.ts.
#include core/solid-noise

fn placeOf(at: vec2i) -> vec3f {
  let row = read_axes(vec2i(at.y, 0));
  return vec3f(read_axes(vec2i(at.x, 0)).xy * row.z, row.w);
}
