// Shades the ground and the water on it, from what src/view/surface.ts has baked.
#include view/frame
#include view/air
#include view/layers
#include view/mesh
#include core/noise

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

  let sea = saturate(0.5 - shape.z / shoreWidth);
  let cover = max(sea, smoothstep(0.14, 0.42, wet));
  if (cover > 0.0) {
    let depth = mix(1.1 + 5.0 * water.y / max(wet, 0.01), 0.42 - 3.0 * shape.z, sea);
    let silt = water.z / max(wet, 0.01) * (1.0 - sea);
    let normal = normalize(vec3f(-slope * (1.0 - sea) * exp(-8.0 * water.y) * 0.5, 1.0));
    colour = mix(colour, waterColour(albedo, depth, silt, normal, vertex.world, seen), cover);
  }

  return ringed(toScreen(hazed(colour, vertex.world)), fromBrush, ringPixel);
}
