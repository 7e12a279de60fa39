// Cuts valleys or piles up banks, as explained in src/landforms/rivers/valley.ts.
#include core/noise

fn rise(away: f32, floorM: f32, slope: f32, spur: f32) -> f32 {
  let beyond = max(away - p.coreM, 0.0);
  let onFloor = min(beyond, floorM);
  let shift = SPURS * p.spurM;
  let onSide = (beyond - onFloor) * (1.0 + spur * shift / (beyond - onFloor + 2.0 * shift));
  let knee = p.steepeningM * (max(STEEPEST / slope, LEAST_STEEPENING) - 1.0);
  let curved = min(onSide, knee);
  return slope * (FLOOR_SLOPE * onFloor + onSide + curved * (onSide - curved / 2.0) / p.steepeningM);
}

fn cell(at: vec2i) {
  let height = read_ground(at).x;
  if (height == VOID_HEIGHT) {
    return;
  }
  let tile = read_tiles(at / TILE);
  let place = vec2f(at % TILE) * p.cellSizeM;
  let spur = clamp(fractal((place + tile.xy * p.cellSizeM) / p.spurM, 2u, 0.45, 21u), -1.0, 1.0);
  var lowest = p.way * height;
  for (var stroke = i32(tile.z); stroke < i32(tile.z + tile.w); stroke++) {
    let texel = vec2i(3 * (stroke % STROKES_A_ROW), stroke / STROKES_A_ROW);
    let ends = read_strokes(texel);
    let shape = read_strokes(texel + vec2i(1, 0));
    let path = ends.zw - ends.xy;
    let offset = place - ends.xy;
    let along = saturate(dot(offset, path) / (dot(path, path) + 1e-12));
    let bed = p.way * (shape.x + (shape.y - shape.x) * along);
    let away = length(offset - along * path);
    let risen = rise(away, shape.z, shape.w, spur);
    let above = max(p.way * height - bed - risen, 0.0);
    let trough = bed + risen + min(p.kept * above, min(MOST_KEPT, KEPT_SLOPE / shape.w) * risen);
    let limit = read_strokes(texel + vec2i(2, 0));
    let allowed = limit.x * (1.0 - smoothstep(0.35, 1.0, away / limit.y));
    lowest = min(lowest, max(trough, p.way * height - allowed));
  }
  textureStore(ground, at, vec4f(p.way * lowest));
}
