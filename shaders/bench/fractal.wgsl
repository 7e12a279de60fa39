// The ground that benchmarks run on.
#include core/noise

fn cell(at: vec2i) {
  textureStore(heights, at, vec4f(AMPLITUDE_M * (2.0 + fractal(2.0 * vec2f(at) / HILL_CELLS, OCTAVES, 0.5, 1u))));
}
