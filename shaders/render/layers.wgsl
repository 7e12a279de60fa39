// Samples what src/render/surface.ts has baked.
@group(0) @binding(3) var colours: texture_2d_array<f32>;
@group(0) @binding(4) var shapes: texture_2d_array<f32>;
@group(0) @binding(5) var waters: texture_2d_array<f32>;
@group(0) @binding(6) var currents: texture_2d_array<f32>;
@group(0) @binding(7) var lights: texture_2d_array<f32>;
@group(0) @binding(8) var smoothly: sampler;

struct Place {
  // From the map's corner, and the cells to a pixel.
  at: vec2f,
  dx: vec2f,
  dy: vec2f,
  // The close-up's share. It fades out at its border and with distance, so that it never pops.
  close: f32,
}

fn placeOf(cell: vec2f, dx: vec2f, dy: vec2f) -> Place {
  let at = cell + 0.5;
  let end = frame.closeUp.xy + frame.closeUp.zw;
  // A border that is the map's own needs no fading.
  let inside = min(
    select(at - frame.closeUp.xy, vec2f(1e6), frame.closeUp.xy == vec2f(0.0)),
    select(end - at, vec2f(1e6), end >= vec2f(frame.size)),
  );
  let near = saturate(2.0 - 2.0 * min(length(dx), length(dy)) / CLOSE_UP_CELLS_PER_PIXEL);
  return Place(at, dx, dy, saturate(min(inside.x, inside.y) / 256.0) * near * f32(frame.closeUp.z > 0.0));
}

fn fetchFrom(layers: texture_2d_array<f32>, place: Place, layer: i32, rounded: bool) -> vec4f {
  let span = select(frame.overview, frame.closeUp.zw, layer == 1);
  let uv = (place.at - frame.closeUp.xy * f32(layer)) / span;
  let size = vec2f(textureDimensions(layers));
  if (!rounded || length(place.dx / span * size) > 0.6) {
    return textureSampleGrad(layers, smoothly, uv, layer, place.dx / span, place.dy / span);
  }
  // Where a texel covers several pixels, a cubic spline in four samples rounds off its corners.
  let at = uv * size - 0.5;
  let t = fract(at);
  let s = 1.0 - t;
  let inner = 4.0 + t * t * (3.0 * t - 6.0);
  let weight = (s * s * s + inner) / 6.0;
  let low = (floor(at) - 0.5 + inner / (6.0 * weight)) / size;
  let high = (floor(at) + 1.5 + t * t * t / (6.0 - 6.0 * weight)) / size;
  let north = mix(textureSampleLevel(layers, smoothly, vec2f(high.x, low.y), layer, 0.0), textureSampleLevel(layers, smoothly, low, layer, 0.0), weight.x);
  let south = mix(textureSampleLevel(layers, smoothly, high, layer, 0.0), textureSampleLevel(layers, smoothly, vec2f(low.x, high.y), layer, 0.0), weight.x);
  return mix(south, north, weight.y);
}

fn blended(layers: texture_2d_array<f32>, place: Place, rounded: bool) -> vec4f {
#if CLOSE_UP
  var value = vec4f(0.0);
  for (var layer = i32(place.close == 1.0); layer <= i32(place.close > 0.0); layer++) {
    value += select(1.0 - place.close, place.close, layer == 1) * fetchFrom(layers, place, layer, rounded);
  }
  return value;
#else
  return fetchFrom(layers, place, 0, rounded);
#endif
}

fn fetch(layers: texture_2d_array<f32>, place: Place) -> vec4f {
  return blended(layers, place, false);
}

fn fetchRounded(layers: texture_2d_array<f32>, place: Place) -> vec4f {
  return blended(layers, place, true);
}

// How much of the sun and of the sky reach a place.
fn seenAt(place: Place) -> vec2f {
  let far = textureSampleLevel(lights, smoothly, place.at / vec2f(frame.size), 0, 0.0).xy;
#if CLOSE_UP
  if (place.close > 0.0) {
    return mix(far, textureSampleLevel(lights, smoothly, (place.at - frame.closeUp.xy) / frame.closeUp.zw, 1, 0.0).xy, place.close);
  }
#endif
  return far;
}
