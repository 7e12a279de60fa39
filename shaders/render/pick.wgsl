// Follows a ray to the ground, and leaves the distance in origin.w; 0 if it misses.
#include render/frame

struct Ray {
  origin: vec4f,
  direction: vec4f,
}

@group(0) @binding(3) var<storage, read_write> ray: Ray;

const STEPS = 1024;

fn underground(distance: f32) -> bool {
  let at = ray.origin.xyz + distance * ray.direction.xyz;
  return at.z <= meshTop(at.xy / frame.cellScale);
}

@compute @workgroup_size(1)
fn main() {
  let direction = select(ray.direction.xyz, vec3f(1e-9), abs(ray.direction.xyz) < vec3f(1e-9));
  let a = (vec3f(0.0, 0.0, frame.zRange.x) - ray.origin.xyz) / direction;
  let b = (vec3f(vec2f(frame.size - 1) * frame.cellScale, frame.zRange.y) - ray.origin.xyz) / direction;
  let enter = max(max(min(a, b).x, min(a, b).y), max(min(a, b).z, 0.0));
  let leave = min(max(a, b).x, min(max(a, b).y, max(a, b).z));
  var step = (leave - enter) / STEPS;
  for (var k = 0; k <= STEPS && step > 0.0; k++) {
    var distance = enter + f32(k) * step;
    if (underground(distance)) {
      for (var halving = 0; halving < 10 && k > 0; halving++) {
        step *= 0.5;
        distance += select(step, -step, underground(distance));
      }
      ray.origin.w = distance;
      return;
    }
  }
}
