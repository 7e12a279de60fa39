const SUNLIGHT = vec3f(1.0, 0.91, 0.76) * 1.9;
const SKYLIGHT = vec3f(0.58, 0.72, 1.0) * 0.4;
const HAZE = vec3f(0.52, 0.62, 0.74);

// Below the horizon it darkens into a backdrop for the map to stand on.
fn skyColour(direction: vec3f) -> vec3f {
  let above = mix(HAZE, vec3f(0.16, 0.32, 0.66), sqrt(saturate(direction.z)));
  let below = 1.0 - saturate(-direction.z);
  return mix(vec3f(0.012, 0.018, 0.03), above, below * below * below * below * below);
}

// Rolls highlights off, and leaves the squared space.
fn toScreen(light: vec3f) -> vec4f {
  return vec4f(sqrt(light * inverseSqrt(1.0 + 0.6 * light * light)), 1.0);
}
