// Bluer and fainter as the sun sinks.
fn skylight() -> vec3f {
  return mix(vec3f(0.17, 0.2, 0.33), vec3f(0.232, 0.288, 0.4), max(frame.sunlight.w, frame.topDown));
}

// Paler and warmer towards the sun, and the more so the lower it stands.
fn hazeColour(direction: vec3f) -> vec3f {
  let sunward = saturate(0.5 + 0.5 * dot(direction, frame.sun.xyz));
  let glow = sunward * sunward * sunward * sunward;
  let away = mix(vec3f(0.36, 0.34, 0.46), vec3f(0.52, 0.64, 0.8), frame.sunlight.w);
  return mix(away, 0.5 * frame.sunlight.rgb + 0.08, glow * mix(1.0, glow, frame.sunlight.w));
}

// Below the horizon it is mist, or a dark backdrop for a slab to stand on.
fn skyColour(direction: vec3f) -> vec3f {
  let zenith = mix(vec3f(0.05, 0.1, 0.27), vec3f(0.09, 0.24, 0.64), frame.sunlight.w);
  let above = mix(hazeColour(direction), zenith, 1.0 - exp(-3.6 * saturate(direction.z)));
  let below = 1.0 - saturate(-direction.z);
  let depths = select(vec3f(0.012, 0.018, 0.03), above * vec3f(0.5, 0.55, 0.56), frame.beyond.x > 0.0);
  return mix(depths, above, below * below * below * below * below);
}

// Rolls highlights off, and leaves the squared space.
fn toScreen(light: vec3f) -> vec4f {
  return vec4f(sqrt(light * inverseSqrt(1.0 + 0.6 * light * light)), 1.0);
}
