// Rows of a 3×3 window of heights. Beyond the map is a wall.
#include drainage/routes

const WALL = -VOID_HEIGHT;

fn heightAt(heights: texture_2d<f32>, place: vec2i) -> f32 {
  let at = wrapped(place);
  return select(WALL, textureLoad(heights, clampToGrid(at), 0).x, onGrid(at));
}

fn loadRow(heights: texture_2d<f32>, x: i32, y: i32) -> vec3f {
  return vec3f(heightAt(heights, vec2i(x - 1, y)), heightAt(heights, vec2i(x, y)), heightAt(heights, vec2i(x + 1, y)));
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

// A bit for each neighbour.
fn marks(a: vec4<bool>, b: vec4<bool>) -> u32 {
  return dot(vec4u(a), vec4u(1u, 2u, 4u, 8u)) + dot(vec4u(b), vec4u(16u, 32u, 64u, 128u));
}
