// V-shaped valleys along the streams, as explained in src/generation/world/ravines.ts.
#include drainage/routes

fn cell(at: vec2i) {
  let heightM = read_surface(at).x;
  var cutM = 0.0;
  for (var y = max(at.y - SEARCH_CELLS, 0); y <= min(at.y + SEARCH_CELLS, p.size.y - 1); y++) {
    for (var x = max(at.x - SEARCH_CELLS, 0); x <= min(at.x + SEARCH_CELLS, p.size.x - 1); x++) {
      let line = read_lines(vec2i(x, y));
      if (line.z <= 0.0) {
        continue;
      }
      let step = stepTo(u32(line.w));
      let next = read_lines(clampToGrid(vec2i(x, y) + step));
      let first = vec2f(vec2i(x, y) - at) + line.xy;
      let span = vec2f(step) + next.xy - line.xy;
      let along = saturate(-dot(first, span) / (dot(span, span) + 1e-6));
      let bank = SEARCH_CELLS * mix(fract(line.w), fract(next.w), along);
      cutM = max(cutM, mix(line.z, next.z, along) * (1.0 - length(first + along * span) / bank));
    }
  }
  textureStore(surface, at, vec4f(heightM - min(cutM, 0.5 * max(heightM - p.seaLevelM, 0.0))));
}
