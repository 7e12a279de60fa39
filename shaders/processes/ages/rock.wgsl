// The hardness of the rock at the surface, in doublings: regions, tilted, folded and faulted beds that rise with the uplift, and paint.
#include core/noise
#include domain/paint
#include core/wrap

fn natural(place: vec2f, levelM: f32) -> f32 {
  let region = fractal((place + 0.5) * p.regionsPerCell, 3u, 0.6, 21u);
  let grain = fractal(place * GRAIN_PER_CELL, 4u, 1.0, 23u);
  let on = (place + 0.5) * p.regionsPerCell;
  let fault = clamp(FAULT_SHARPNESS * noise(vec2f(0.5 * on.x - 0.3 * on.y, 0.2 * (on.x + on.y)), 25u), -1.0, 1.0);
  let offset = region + p.folding * (FOLD_BEDS * noise(vec2f(0.3 * (on.x - on.y), 0.9 * (on.x + on.y)), 24u) + FAULT_BEDS * fault);
  let bed = clamp(4.0 * noise(vec2f((levelM + dot(place, p.dipM)) * p.bedsPerM + offset, 0.37), 22u), -1.0, 1.0);
  return p.variety * (1.4 * region + GRAIN * grain) + p.contrast * bed;
}

fn cell(at: vec2i) {
  let painted = paintAt(paint, vec2f(at), p.size);
  let levelM = max(read_surface(at).x, -MAX_HEIGHT_M) - p.raisedM * painted.x;
  var own = natural(vec2f(at), levelM);
  if (seamBlend(at.x) > 0.0) {
    own = mix(own, natural(vec2f(at - vec2i(p.size.x, 0)), levelM), seamBlend(at.x));
  }
  textureStore(hardness, at, vec4f(painted.y + own));
}
