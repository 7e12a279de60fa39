// Samples what src/view/surface.ts has baked, and lights it.
@group(0) @binding(3) var colours: texture_2d_array<f32>;
@group(0) @binding(4) var shapes: texture_2d_array<f32>;
@group(0) @binding(5) var waters: texture_2d_array<f32>;
@group(0) @binding(6) var lights: texture_2d<f32>;
@group(0) @binding(7) var smoothly: sampler;

struct Place {
  uv: vec2f,
  dx: vec2f,
  dy: vec2f,
  layer: i32,
}

fn placeOf(cell: vec2f, dx: vec2f, dy: vec2f) -> Place {
  let inCloseUp = cell + 0.5 - frame.closeUp.xy;
  let close = all(inCloseUp > vec2f(0.0)) && all(inCloseUp < frame.closeUp.zw) && min(length(dx), length(dy)) < 4.0;
  let span = select(frame.overview, frame.closeUp.zw, close);
  return Place(select(cell + 0.5, inCloseUp, close) / span, dx / span, dy / span, i32(close));
}

fn fetch(layers: texture_2d_array<f32>, place: Place) -> vec4f {
  return textureSampleGrad(layers, smoothly, place.uv, place.layer, place.dx, place.dy);
}

// Where a texel covers several pixels, a cubic spline in four samples rounds off its corners.
fn fetchRounded(layers: texture_2d_array<f32>, place: Place) -> vec4f {
  let size = vec2f(textureDimensions(layers));
  if (length(place.dx * size) > 0.6) {
    return fetch(layers, place);
  }
  let at = place.uv * size - 0.5;
  let t = fract(at);
  let s = 1.0 - t;
  let inner = 4.0 + t * t * (3.0 * t - 6.0);
  let weight = (s * s * s + inner) / 6.0;
  let low = (floor(at) - 0.5 + inner / (6.0 * weight)) / size;
  let high = (floor(at) + 1.5 + t * t * t / (6.0 - 6.0 * weight)) / size;
  let north = mix(textureSampleLevel(layers, smoothly, vec2f(high.x, low.y), place.layer, 0.0), textureSampleLevel(layers, smoothly, low, place.layer, 0.0), weight.x);
  let south = mix(textureSampleLevel(layers, smoothly, high, place.layer, 0.0), textureSampleLevel(layers, smoothly, vec2f(low.x, high.y), place.layer, 0.0), weight.x);
  return mix(south, north, weight.y);
}

// `seen` is how much of the sun and the sky reach the place. The map is lit from the north-west, with no shadows.
fn lightOn(normal: vec3f, seen: vec2f) -> vec3f {
  if (frame.topDown > 0.0) {
    let shade = max(dot(normal, vec3f(-0.54, 0.54, 0.645)), 0.0);
    return SUNLIGHT * 0.95 * shade * sqrt(shade) + SKYLIGHT * (0.3 + 0.5 * seen.y);
  }
  let sky = SKYLIGHT * (0.55 + 0.45 * normal.z) + SUNLIGHT * 0.1 * (1.0 - normal.z);
  return SUNLIGHT * seen.x * max(dot(normal, frame.sun.xyz), 0.0) + sky * seen.y;
}

// Red goes first with depth, and silt hides the bed sooner.
fn waterColour(bed: vec3f, depth: f32, silt: f32, normal: vec3f, world: vec3f, seen: vec2f) -> vec3f {
  let toEye = select(normalize(frame.eye.xyz - world), vec3f(0.0, 0.0, 1.0), frame.topDown > 0.0);
  let through = exp(-max(depth, 0.0) * (vec3f(2.4, 0.85, 0.62) + 2.0 * silt));
  let body = mix(mix(rgb(40, 112, 150), rgb(18, 62, 108), saturate(depth / 6.0)), rgb(150, 146, 112), 0.8 * silt * silt);
  let grazing = 1.0 - saturate(dot(normal, toEye));
  let mirrored = reflect(-toEye, normal);
  let glint = pow(saturate(dot(mirrored, frame.sun.xyz)), 90.0) * seen.x * (1.0 - frame.topDown);
  let lit = mix(body, bed, through) * lightOn(normal, vec2f(0.35 + 0.65 * seen.x, seen.y));
  let reflected = skyColour(vec3f(mirrored.xy, abs(mirrored.z)));
  return mix(lit, reflected, 0.06 + 0.7 * grazing * grazing * grazing * grazing) + 0.3 * glint * SUNLIGHT;
}

fn hazed(colour: vec3f, world: vec3f) -> vec3f {
  let far = length(frame.eye.xyz - world) - 0.7 * frame.eye.w;
  let haze = 1.0 - exp(-0.05 * max(far, 0.0) / f32(max(frame.size.x, frame.size.y)));
  return mix(colour, HAZE, haze * (1.0 - frame.topDown));
}
