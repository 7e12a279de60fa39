// Smooth ground at the foot of slopes, as explained in src/generation/world/aprons.ts.
fn riseAt(at: vec2i, heightM: f32) -> f32 {
  return max(read_surface(clampToGrid(at)).x, p.seaLevelM) - heightM;
}

fn cell(at: vec2i) {
  var heightM = read_surface(at).x;
  if (heightM > p.seaLevelM) {
    // Of the ground far around, and of that close by.
    var sums = vec2f(0.0);
    var weights = vec2f(0.0);
    var lowestM = 0.0;
    for (var j = -SAMPLES; j <= SAMPLES; j++) {
      for (var i = -SAMPLES; i <= SAMPLES; i++) {
        let weight = exp(-f32(i * i + j * j) * vec2f(FADING, 0.5 / (p.blurCells * p.blurCells)));
        let closeM = riseAt(at + vec2i(i, j), heightM);
        sums += weight * vec2f(riseAt(at + vec2i(i, j) * p.stride, heightM), closeM);
        lowestM = min(lowestM, select(0.0, closeM, max(abs(i), abs(j)) <= 1));
        weights += weight;
      }
    }
    let risesM = sums / weights;
    heightM += p.share * smoothstep(0.0, p.buriedM, risesM.x - risesM.y) * min(risesM.y, -FILLING * lowestM);
  }
  replace_surface(at, vec4f(heightM));
}
