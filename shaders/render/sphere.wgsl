// A planet's map on the unit sphere, as in src/render/globe.ts. There the frame's matrices work on that sphere.
const HALF_TURN = 3.14159265;

fn onSphere(cell: vec2f) -> vec3f {
  let angles = (cell + 0.5) / vec2f(frame.size) * vec2f(2.0 * HALF_TURN, HALF_TURN);
  return vec3f(sin(angles.y) * vec2f(cos(angles.x), sin(angles.x)), cos(angles.y));
}

fn cellOn(sphere: vec3f) -> vec2f {
  let turns = vec2f(fract(atan2(sphere.y, sphere.x) / (2.0 * HALF_TURN)), acos(clamp(sphere.z, -1.0, 1.0)) / HALF_TURN);
  return turns * vec2f(frame.size) - 0.5;
}

// Daylight from the upper left, and air that thickens towards the rim.
fn fromSpace(colour: vec3f, sphere: vec3f) -> vec3f {
  let seen = (frame.viewProjection * vec4f(sphere, 0.0)).xyz / vec3f(frame.globe.xy, GLOBE_DEPTH);
  let day = 0.1 + 1.02 * smoothstep(-0.25, 1.0, dot(seen, vec3f(-0.42, 0.36, 0.83)));
  let rim = 1.0 - saturate(seen.z);
  return day * mix(colour, vec3f(0.3, 0.52, 0.95), 0.7 * rim * rim * rim);
}
