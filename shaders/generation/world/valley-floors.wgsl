// Floors, terraces and fans, as explained in src/generation/world/valley-floors.ts.
#include core/wrap

fn cell(at: vec2i) {
  var heightM = read_surface(at).x;
  if (heightM > p.seaLevelM) {
    let row = read_rows(vec2i(0, at.y));
    let cellM = 1.0 / row.y;
    var planedM = 0.0;
    var fanTopM = heightM - 1000.0;
    var channelM = heightM + 1000.0;
    for (var dy = -SEARCH_CELLS; dy <= SEARCH_CELLS; dy++) {
      for (var dx = -SEARCH_CELLS; dx <= SEARCH_CELLS; dx++) {
        let plain = read_plains(clampToGrid(wrapped(at + vec2i(dx, dy))));
        if (plain.y < LEAST_FLOOR && plain.z == 0.0) {
          continue;
        }
        let away = length(vec2f(vec2i(dx, dy)));
        let near = 1.0 - smoothstep(0.7 * SEARCH_CELLS, SEARCH_CELLS, away);
        let terraceM = min(TERRACE * cellM * plain.y, HIGHEST_TERRACE_M) * smoothstep(0.0, 0.5, plain.w) * smoothstep(0.0, 0.8, away - plain.y * (0.4 + 0.5 * plain.w) - 0.3);
        let floorM = plain.x + terraceM + cellM * (CROSS_SLOPE * away + BLUFF_SLOPE * max(away - plain.y, 0.0));
        planedM = max(planedM, near * saturate(plain.y) * (heightM - floorM));
        channelM = min(channelM, plain.x + cellM * (BANK_SLOPE * away + 20.0 * (1.0 - saturate(2.0 * plain.y) * near)));
        fanTopM = max(fanTopM, plain.x + plain.z - cellM * (FAN_SLOPE * away + 2.0 * (1.0 - near)) - 1000.0 * saturate(1.0 - plain.z));
      }
    }
    let floorM = heightM - min(planedM, 0.7 * (heightM - p.seaLevelM));
    heightM = max(floorM, min(min(fanTopM, channelM), floorM + p.fanM));
  }
  textureStore(surface, at, vec4f(heightM));
}
