// Lights ground and water.
#include render/air

// 1 for an eye on the ground, and 0 for one that looks at the map as a whole.
fn nearness() -> f32 {
  return (1.0 - frame.topDown) * (1.0 - smoothstep(0.02, 0.3, frame.eye.w / f32(max(frame.size.x, frame.size.y))));
}

// `seen` is how much of the sun and the sky reach the place. A map has no shadows.
fn lightOn(normal: vec3f, seen: vec2f) -> vec3f {
  let facing = max(dot(normal, frame.sun.xyz), 0.0);
  if (frame.topDown > 0.0) {
    return frame.sunlight.rgb * 0.95 * facing * sqrt(facing) + skylight() * (0.3 + 0.5 * seen.y);
  }
  let sky = skylight() * (0.55 + 0.45 * normal.z) + frame.sunlight.rgb * 0.1 * (1.0 - normal.z);
  // An eye on the ground adapts to the shade.
  return frame.sunlight.rgb * seen.x * facing + sky * seen.y + nearness() * vec3f(0.2, 0.21, 0.22) * (0.5 + 0.6 * normal.z + 0.55 * dot(normal.xy, frame.sun.xy));
}

fn towardsEye(world: vec3f) -> vec3f {
  return select(normalize(frame.eye.xyz - world), vec3f(0.0, 0.0, 1.0), frame.topDown > 0.0);
}

// Red goes first with depth, and silt hides the bed sooner. `land` is what it mirrors in place of the sky, and how fully.
fn waterColour(bed: vec3f, depth: f32, silt: f32, normal: vec3f, world: vec3f, seen: vec2f, land: vec4f) -> vec3f {
  let toEye = towardsEye(world);
  let through = exp(-max(depth, 0.0) * (vec3f(2.4, 0.85, 0.62) + 2.0 * silt));
  let body = mix(mix(rgb(40, 112, 150), rgb(18, 62, 108), saturate(depth / 6.0)), rgb(150, 146, 112), 0.8 * silt * silt);
  let grazing = 1.0 - saturate(dot(normal, toEye));
  let mirrored = reflect(-toEye, normal);
  let glint = pow(saturate(dot(mirrored, frame.sun.xyz)), 140.0) * seen.x * (1.0 - frame.topDown) * (1.0 - land.a);
  // From the shore, water is dark but for what it mirrors.
  let lit = mix(body * mix(vec3f(1.0), vec3f(0.5, 0.5, 0.36), nearness()), bed, through) * lightOn(normal, vec2f(0.35 + 0.65 * seen.x, seen.y));
  let reflected = mix(skyColour(vec3f(mirrored.xy, abs(mirrored.z))), land.rgb, land.a);
  let share = 0.06 + grazing * grazing * mix(0.7 * grazing * grazing, 0.78, land.a);
  return mix(lit, reflected, share) + 0.4 * glint * frame.sunlight.rgb;
}

fn hazed(colour: vec3f, world: vec3f) -> vec3f {
  let away = world - frame.eye.xyz;
  let far = length(away) - 0.7 * frame.eye.w;
  let side = f32(max(frame.size.x, frame.size.y));
  let thickness = mix(0.05, min(0.1 + side * frame.cellM / 50000.0, 0.5), saturate(1.0 - frame.eye.w / side));
  let haze = 1.0 - exp(-thickness * max(far, 0.0) / side);
  return mix(colour, hazeColour(normalize(away)), haze * (1.0 - frame.topDown));
}
