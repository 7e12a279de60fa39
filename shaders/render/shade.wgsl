// Shades the ground and the water on it, from what src/render/surface.ts has baked.
#include render/frame
#include render/layers
#include render/lighting
#include render/beyond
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

// The light that leaves a cell, and 0 in a void. `dx` and `dy` are the cells to a pixel, and `bedZ` is the mesh's own ground.
// `flooded` is whether the mesh has it under standing water, and how far that is to be trusted over the baked water.
fn shade(cell: vec2f, dx: vec2f, dy: vec2f, world: vec3f, bedZ: f32, flooded: vec2f) -> vec4f {
  // Every variant takes the same bindings.
  _ = palette;
  _ = currents;
  _ = cells;
  let out = outside(cell);
  let mirror = select(vec4f(cell, 1.0, 1.0), mirrored(cell), out > 0.0);
  let place = placeOf(mirror.xy, dx, dy);
  var shape = fetch(shapes, place);
  let sinking = frame.beyond.y * smoothstep(0.0, 1.0, out);
  // The baked height stops at 8 sea depths.
  let aboveSea = select(mix(shape.z, -OPEN_SEA, sinking), (bedZ - frame.baseZ) / seaDepthZ(), shape.z > 7.9 && sinking > 0.0);
  shape = vec4f(shape.xy * mirror.zw * (1.0 - sinking), aboveSea, shape.w);
  let shoreWidth = max(fwidth(shape.z), 1e-5);
  let pixel = sqrt(length(dx) * length(dy));
  var grain = vec3f(0.0);
#if GRAIN
  if (frame.overlay == NOTHING && shape.z > 0.0) {
    grain = grainAt(world, pixel);
  }
#endif
  // Looking a little aside makes the borders between materials ragged, where they would be blurred.
  let aside = Place(place.at + mix(0.14, 0.3, saturate(2.0 * pixel)) * grain.yz, dx, dy, place.close);
  let paint = fetch(colours, aside);
  let water = fetchRounded(waters, place);
  // Mirrored shadows would fall the wrong way.
  let seen = mix(seenAt(place), vec2f(1.0), max(sinking, smoothstep(0.0, 0.1, out)));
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
#if GRAIN
  if (grain.x != 0.0) {
    let look = textured(world, pixel, slope, grain, vec4f(paint.a, fetch(currents, aside).zw, water.w));
    albedo *= look.tone;
    bed = mix(bed, albedo, 0.7);
    slope += look.slope;
  }
#endif
  let wet = water.x;
  // Softer light keeps an overlay's colours close to its legend's.
  let softness = select(0.6 * f32(frame.overlay != NOTHING), 0.25, frame.overlay == HEIGHT);
  var colour = albedo * (1.0 - 0.35 * smoothstep(0.05, 0.35, wet)) * mix(lightOn(normalize(vec3f(-slope, 1.0)), seen), vec3f(1.0), softness);

  let sea = saturate(0.5 - shape.z / shoreWidth);
  // Close by, a shore is a line and no blur.
  let edge = mix(0.14, 0.01, saturate(1.0 - 8.0 * pixel));
  let cover = mix(max(sea, smoothstep(0.28 - edge, 0.28 + edge, wet)), flooded.x, flooded.y * flooded.y);
  if (cover > 0.0) {
    let depth = mix(frame.depthLook.x + frame.depthLook.y * water.y / max(wet, 0.01), seaDepth(shape.z), sea);
    let silt = water.z / max(wet, 0.01) * (1.0 - sea);
    var tilt = -slope * (1.0 - sea) * exp(-8.0 * water.y) * 0.5 * (1.0 - flooded.y);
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
      let ripple = ripples(cell, pixel);
      tilt += ripple * mix(0.012, SEA_RIPPLES, sea);
      // Surf hugs the shore, and thins to nothing when the shore is far off.
      let offshore = -shape.z / shoreWidth * length(dx) / frame.surfCells;
      foam += 0.55 * sea * (1.0 - smoothstep(0.1, 1.0, offshore + 0.7 * ripple.x)) * (1.0 - smoothstep(0.1, 0.3, -shape.z)) * saturate(frame.surfCells / length(dx) - 0.6);
      land = mirroredLand(world, reflect(-towardsEye(world), normalize(vec3f(mix(0.005, 0.012, sea) * ripple, 1.0))));
      land.a *= 1.0 - sinking;
    }
#endif
    let normal = normalize(vec3f(tilt, 1.0));
    let surface = waterColour(bed, depth, silt, normal, world, seen, land);
    colour = mix(colour, mix(surface, FOAM * lightOn(normal, seen), foam), cover);
  }
  // From above, a little haze marks where the map itself ends.
  let lost = (1.0 - frame.beyond.y) * mix(0.14 * f32(out > 0.0) * (1.0 - nearness()), 1.0, smoothstep(0.0, 1.0, out));
  colour = hazed(colour, world);
  if (lost > 0.0) {
    colour = mix(colour, skyColour(-towardsEye(world)), lost);
  }
  return vec4f(colour, shape.w);
}
