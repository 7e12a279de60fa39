// Shades the ground and the water on it, from what src/view/surface.ts has baked.
#include view/frame
#include view/air
#include view/mesh
#include core/noise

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

// The map's cut side: water over soil over bedded rock.
fn wallColour(vertex: Vertex) -> vec3f {
  let z = vertex.world.z;
  let side = f32(max(frame.size.x, frame.size.y));
  let bedding = fractal(vec2f((vertex.world.x + vertex.world.y) * 3.0, z * 110.0 + vertex.world.x * 4.0) / side, 3u, 0.6, 1u);
  var colour = mix(rgb(84, 74, 66), rgb(122, 108, 92), saturate(0.5 + 0.6 * bedding));
  colour = select(colour, rgb(176, 148, 104), z > vertex.beds.y);
  colour = select(colour, rgb(38, 104, 134), z > vertex.beds.x);
  return colour * lightOn(vec3f(normalize(vertex.wall), 0.0), vec2f(0.6, 1.3));
}

fn ringed(colour: vec4f, distance: f32, pixel: f32) -> vec4f {
  let away = min(abs(distance - frame.ring.z), distance + pixel * 0.2) / pixel;
  let shown = f32(frame.ring.z > 0.0);
  let edged = mix(colour, vec4f(0.0, 0.0, 0.0, 1.0), 0.45 * shown * saturate(2.8 - away));
  return mix(edged, vec4f(1.0, 0.82, 0.25, 1.0), shown * saturate(1.6 - away));
}

@fragment
fn fragment(vertex: Vertex) -> @location(0) vec4f {
  let dx = dpdx(vertex.cell);
  let dy = dpdy(vertex.cell);
  let fromBrush = length((vertex.cell - frame.ring.xy) * frame.cellScale);
  let ringPixel = max(length(vec2f(dpdx(fromBrush), dpdy(fromBrush))), 1e-6);
  let place = placeOf(vertex.cell, dx, dy);
  let shape = fetch(shapes, place);
  let shoreWidth = max(fwidth(shape.z), 1e-5);
  if (vertex.missing > 0.001 || shape.w < 0.5) {
    discard;
  }
  if (any(vertex.wall != vec2f(0.0))) {
    return toScreen(wallColour(vertex));
  }

  let paint = fetch(colours, place);
  let water = fetchRounded(waters, place);
  let seen = textureSampleLevel(lights, smoothly, (vertex.cell + 0.5) / vec2f(frame.size), 0.0).xy;
  var albedo = paint.rgb * paint.rgb;
  var slope = shape.xy;
  // Grain finer than a cell, which fades in as the camera comes close.
  let near = saturate(1.2 - 4.0 * length(dx));
  if (near > 0.0) {
    let grain = vec2f(fractal(vertex.cell * 1.3, 2u, 0.7, 2u), fractal(vertex.cell * 1.3, 2u, 0.7, 7u)) * near;
    albedo *= 1.0 + 0.14 * grain.x;
    slope += grain * (0.035 + 0.2 * paint.a);
  }
  let wet = water.x;
  // Softer light keeps an overlay's colours close to its legend's.
  let light = mix(lightOn(normalize(vec3f(-slope, 1.0)), seen), vec3f(1.0), 0.6 * f32(frame.overlay != NOTHING));
  var colour = albedo * (1.0 - 0.35 * smoothstep(0.05, 0.35, wet)) * light;

  let toEye = select(normalize(frame.eye.xyz - vertex.world), vec3f(0.0, 0.0, 1.0), frame.topDown > 0.0);
  let sea = saturate(0.5 - shape.z / shoreWidth);
  let cover = max(sea, smoothstep(0.14, 0.42, wet));
  if (cover > 0.0) {
    // Red goes first with depth, and silt hides the bed sooner.
    let depth = mix(1.1 + 5.0 * water.y / max(wet, 0.01), 0.3 - 3.0 * shape.z, sea);
    let silt = water.z / max(wet, 0.01) * (1.0 - sea);
    let through = exp(-max(depth, 0.0) * (vec3f(2.4, 0.85, 0.62) + 2.0 * silt));
    let body = mix(mix(rgb(40, 112, 150), rgb(18, 62, 108), saturate(depth / 6.0)), rgb(150, 146, 112), 0.8 * silt * silt);
    let normal = normalize(vec3f(-slope * (1.0 - sea) * exp(-8.0 * water.y) * 0.5, 1.0));
    let grazing = 1.0 - saturate(dot(normal, toEye));
    let mirrored = reflect(-toEye, normal);
    let glint = pow(saturate(dot(mirrored, frame.sun.xyz)), 90.0) * seen.x * (1.0 - frame.topDown);
    let lit = mix(body, albedo, through) * lightOn(normal, vec2f(0.35 + 0.65 * seen.x, seen.y));
    let reflected = skyColour(vec3f(mirrored.xy, abs(mirrored.z)));
    colour = mix(colour, mix(lit, reflected, 0.06 + 0.7 * grazing * grazing * grazing * grazing) + 0.3 * glint * SUNLIGHT, cover);
  }

  let far = length(frame.eye.xyz - vertex.world) - 0.7 * frame.eye.w;
  let haze = 1.0 - exp(-0.05 * max(far, 0.0) / f32(max(frame.size.x, frame.size.y)));
  return ringed(toScreen(mix(colour, HAZE, haze * (1.0 - frame.topDown))), fromBrush, ringPixel);
}
