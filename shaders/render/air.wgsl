const SKYLIGHT = vec3f(0.58, 0.72, 1.0) * 0.4;

// Paler and warmer towards the sun.
fn hazeColour(direction: vec3f) -> vec3f {
  let sunward = saturate(0.5 + 0.5 * dot(direction, frame.sun.xyz));
  let glow = sunward * sunward * sunward * sunward;
  return mix(vec3f(0.5, 0.61, 0.75), 0.5 * frame.sunlight.rgb + 0.06, glow * glow);
}

// Below the horizon it darkens into a backdrop for the map to stand on.
fn skyColour(direction: vec3f) -> vec3f {
  let above = mix(hazeColour(direction), vec3f(0.16, 0.32, 0.66), sqrt(saturate(direction.z)));
  let below = 1.0 - saturate(-direction.z);
  return mix(vec3f(0.012, 0.018, 0.03), above, below * below * below * below * below);
}

// Rolls highlights off, and leaves the squared space.
fn toScreen(light: vec3f) -> vec4f {
  return vec4f(sqrt(light * inverseSqrt(1.0 + 0.6 * light * light)), 1.0);
}
