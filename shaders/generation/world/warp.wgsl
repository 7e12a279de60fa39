// Moves the ground to the side, as explained in src/generation/world/warp.ts.
#include core/noise
#include domain/lookup

fn cell(at: vec2i) {
  let own = vec2f(at);
  let inset = min(own, vec2f(p.size - 1) - own);
  let waves = (own + 0.5) / p.spacing;
  let shifts = vec2f(fractal(waves, OCTAVES, GAIN, p.seed + 20u), fractal(waves, OCTAVES, GAIN, p.seed + 24u));
  let on = own + p.shift * saturate(inset / (2.0 * p.shift + 1.0)) * shifts;
  textureStore(surface, at, vec4f(cubic(source, p.sourceSize, placeOn(p.sourceSize, on), true, UNBOUNDED).x));
}
