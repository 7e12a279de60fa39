// Bowls and arêtes above the snow line, as explained in src/generation/world/cirques.ts.
#include core/wrap

fn cell(at: vec2i) {
  var heightM = read_surface(at).x;
  let share = p.strength * smoothstep(0.0, RISE_M, heightM - max(p.snowLineM, p.seaLevelM));
  if (share > 0.0) {
    // The floor's, and the crest's.
    var sums = vec2f(0.0);
    var weights = vec2f(0.0);
    for (var j = -SAMPLES; j <= SAMPLES; j++) {
      for (var i = -SAMPLES; i <= SAMPLES; i++) {
        if (i * i + j * j > SAMPLES * SAMPLES) {
          continue;
        }
        let away = f32(i * i + j * j) / f32(SAMPLES * SAMPLES);
        let riseM = max(read_surface(clampToGrid(wrapped(at + vec2i(vec2f(vec2i(i, j)) * p.stride)))).x, p.seaLevelM) - heightM;
        let levels = riseM + FALL_M * vec2f(away, -away);
        let weight = exp(clamp(levels * vec2f(-1.0, 1.0) / BLEND_M, vec2f(-40.0), vec2f(40.0)));
        sums += weight * levels;
        weights += weight;
      }
    }
    let belowM = max(-sums.x / weights.x, 0.0);
    let aboveM = max(sums.y / weights.y + BLEND_M, 0.0);
    heightM -= share * belowM * aboveM / (belowM + aboveM + BLEND_M);
  }
  replace_surface(at, vec4f(heightM));
}
