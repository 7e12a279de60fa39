// Cliffs and beaches, as explained in src/landforms/rivers/shores.ts.
#include domain/lookup

fn cell(at: vec2i) {
  let onMap = read_tiles(at / TILE).xy + vec2f(at % TILE);
  let plan = max(linear(shore, p.planSize, (onMap + 0.5) * p.texelsPerCell - 0.5).xy, vec2f(1e-9));
  let cliff = plan.x;
  let beach = plan.y;
  var height = read_ground(at).x - p.seaLevelM;
  if (abs(height) >= max(cliff, beach)) {
    return;
  }
  let share = height / cliff;
  let platform = -PLATFORM * cliff * (1.0 - share / 2.0);
  let foot = max(1.0 + share, 0.0);
  if (share > 0.0) {
    height = mix(platform, height, smoothstep(1.0 - FACE, 1.0, share));
  } else {
    height -= PLATFORM * cliff * foot * foot;
  }
  let flattened = smoothstep(0.2, 1.0, max(height, -height / SHALLOWS) / beach);
  textureStore(ground, at, vec4f(p.seaLevelM + height * mix(BEACH_SLOPE, 1.0, flattened)));
}
