// Shades the ground and the water on it, from what src/render/surface.ts has baked.
#include render/frame
#include render/layers
#include render/lighting
#include render/water
#include render/contours
#include render/grain

const FOAM = vec3f(0.8, 0.86, 0.88);

// `widest` bounds a pixel's size, which is wild where the ground turns away from the eye.
fn ringed(colour: vec4f, cell: vec2f, widest: f32) -> vec4f {
  let distance = length((cell - frame.ring.xy) * frame.cellScale);
  let pixel = clamp(length(vec2f(dpdx(distance), dpdy(distance))), 1e-6, min(widest, 0.25 * frame.ring.z + 1e-6));
  let away = min(abs(distance - frame.ring.z), distance + pixel * 0.2) / pixel;
  let shown = f32(frame.ring.z > 0.0);
  let edged = mix(colour, vec4f(0.0, 0.0, 0.0, 1.0), 0.45 * shown * saturate(2.8 - away));
  return mix(edged, vec4f(1.0, 0.82, 0.25, 1.0), shown * saturate(1.6 - away));
}

// The light that leaves a cell, and 0 in a void. `dx` and `dy` are the cells to a pixel.
fn shade(cell: vec2f, dx: vec2f, dy: vec2f, world: vec3f) -> vec4f {
  // Every variant takes the same bindings.
  _ = palette;
  _ = currents;
  _ = cells;
  let place = placeOf(cell, dx, dy);
  let shape = fetch(shapes, place);
  let shoreWidth = max(fwidth(shape.z), 1e-5);
  var grain = vec3f(0.0);
#if GRAIN
  if (frame.overlay == NOTHING && shape.z > 0.0) {
    grain = grainAt(world, sqrt(length(dx) * length(dy)));
  }
#endif
  // Looking a little aside makes the borders between kinds of ground ragged, where they would be blurred.
  let paint = fetch(colours, Place(place.at + 0.3 * grain.yz, dx, dy, place.close));
  // Sand and snow are smoother.
  let firm = 1.0 - 0.7 * smoothstep(0.66, 0.76, paint.g) * (1.0 - paint.a);
  let water = fetchRounded(waters, place);
  let seen = seenAt(place);
  var albedo = paint.rgb * paint.rgb;
  var bed = albedo;
  var slope = shape.xy;
#if CONTOURS
  if (frame.overlay == HEIGHT || frame.contourM > 0.0) {
    let heightM = generalisedM(cell);
    let risePerPixel = length(vec2f(dpdx(heightM), dpdy(heightM)));
    if (frame.overlay == HEIGHT) {
      bed *= rgb(196, 184, 150);
      albedo *= bandColour(heightM);
    }
    if (frame.contourM > 0.0) {
      albedo *= mix(vec3f(1.0), vec3f(0.3, 0.2, 0.13), contourCover(heightM, risePerPixel));
    }
  }
#endif
  albedo *= 1.0 + mix(0.12, 0.22, paint.a) * grain.x * firm;
  slope += grain.yz * mix(0.06, 0.24, paint.a) * firm;
  let wet = water.x;
  // Softer light keeps an overlay's colours close to its legend's.
  let softness = select(0.6 * f32(frame.overlay != NOTHING), 0.25, frame.overlay == HEIGHT);
  var colour = albedo * (1.0 - 0.35 * smoothstep(0.05, 0.35, wet)) * mix(lightOn(normalize(vec3f(-slope, 1.0)), seen), vec3f(1.0), softness);

  let sea = saturate(0.5 - shape.z / shoreWidth);
  let cover = max(sea, smoothstep(0.14, 0.42, wet));
  if (cover > 0.0) {
    let depth = mix(frame.depthLook.x + frame.depthLook.y * water.y / max(wet, 0.01), 0.42 - 3.0 * shape.z, sea);
    let silt = water.z / max(wet, 0.01) * (1.0 - sea);
    var tilt = -slope * (1.0 - sea) * exp(-8.0 * water.y) * 0.5;
    var foam = 0.0;
    var land = vec4f(0.0);
#if STREAKS
    if (sea < 1.0) {
      let current = fetch(currents, place).xy / max(wet, 0.01);
      if (dot(current, current) > 0.01) {
        let streak = streaks(place, current) * smoothstep(0.1, 0.6, length(current)) * (1.0 - sea);
        foam = 0.3 * smoothstep(0.0, 0.9, streak);
        tilt += 0.1 * streak * current.yx;
      }
    }
#endif
#if WAVES
    if (frame.topDown == 0.0) {
      let ripple = ripples(place);
      tilt += 0.03 * ripple;
      // Surf hugs the shore, and thins to nothing when the shore is far off.
      let offshore = -shape.z / shoreWidth * length(dx) / frame.surfCells;
      foam += 0.55 * sea * (1.0 - smoothstep(0.1, 1.0, offshore + 0.7 * ripple.x)) * (1.0 - smoothstep(0.1, 0.3, -shape.z)) * saturate(frame.surfCells / length(dx) - 0.6);
      land = mirroredLand(world, reflect(-towardsEye(world), normalize(vec3f(0.012 * ripple, 1.0))));
    }
#endif
    let normal = normalize(vec3f(tilt, 1.0));
    let surface = waterColour(bed, depth, silt, normal, world, seen, land);
    colour = mix(colour, mix(surface, FOAM * lightOn(normal, seen), foam), cover);
  }
  return vec4f(hazed(colour, world), shape.w);
}
