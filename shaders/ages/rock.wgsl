// The hardness of the rock at the surface, in doublings: regions, tilted beds that rise with the uplift, and paint.
#include core/noise
#include core/paint

fn cell(at: vec2i) {
  let place = vec2f(at);
  let painted = paintAt(paint, place, p.size);
  let region = fractal((place + 0.5) * p.regionsPerCell, 3u, 0.6, 21u);
  let grain = fractal(place * GRAIN_PER_CELL, 4u, 1.0, 23u);
  let heightM = max(read_surface(at).x, -MAX_HEIGHT_M) + dot(place, p.dipM) - p.raisedM * painted.x;
  let bed = clamp(4.0 * noise(vec2f(heightM * p.bedsPerM + region, 0.37), 22u), -1.0, 1.0);
  textureStore(hardness, at, vec4f(painted.y + p.variety * (1.4 * region + GRAIN * grain) + p.contrast * bed));
}
