// Rows of a 3×3 window of heights. Beyond the map is a wall. The shader that includes it defines readHeight(at).
#include drainage/routes

fn heightAt(place: vec2i) -> f32 {
  let at = wrapped(place);
  return select(WALL, readHeight(clampToGrid(at)), onGrid(at));
}

fn loadRow(x: i32, y: i32) -> vec3f {
  return vec3f(heightAt(vec2i(x - 1, y)), heightAt(vec2i(x, y)), heightAt(vec2i(x + 1, y)));
}

// Neighbours 0 to 3, and 4 to 7.
fn ahead(here: vec3f, south: vec3f) -> vec4f {
  return vec4f(here.z, south.zyx);
}

fn behind(here: vec3f, north: vec3f) -> vec4f {
  return vec4f(here.x, north);
}

fn least(a: vec4f, b: vec4f) -> f32 {
  let low = min(a, b);
  return min(min(low.x, low.y), min(low.z, low.w));
}
