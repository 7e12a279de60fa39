// The forms and the rock of the parent, as explained in src/generation/refine/survey.ts.
#include refine/ring
#include refine/place

// About 1 on land and −1 at sea.
fn sideOf(at: vec2i, own: f32) -> f32 {
  let way = select(-1.0, 1.0, own > p.seaLevelM);
  var sum = 0.0;
  var count = 0.0;
  for (var k = 0; k < 9; k++) {
    let height = read_surface(clampToGrid(wrapped(at + vec2i(k % 3 - 1, k / 3 - 1)))).x;
    let alike = f32((height > p.seaLevelM) == (own > p.seaLevelM));
    sum += alike * abs(height - p.seaLevelM);
    count += alike;
  }
  return way * select(clamp(abs(own - p.seaLevelM) * count / (sum + 1e-9), LEAST_SIDE, 1.0), 1.0, count == 9.0);
}

fn cell(at: vec2i) {
  let own = read_surface(at).x;
  let row = read_rows(vec2i(0, at.y));
  let drops = dropsAround(at, own);
  let slopes = slopesOf(drops, row);
  let steepest = largestOf(slopes);
  var direction = -1.0;
  for (var k = 3; k >= 0; k--) {
    direction = select(direction, f32(2 * k + 1), slopes.corners[k] == steepest);
    direction = select(direction, f32(2 * k), slopes.sides[k] == steepest);
  }
  textureStore(forms, at, vec4f(steepnessOf(slopes), -meanOf(drops) * row.y, sideOf(at, own), select(-1.0, direction, steepest > 0.0)));

  var rock = vec4f(0.0);
  if (own > p.seaLevelM) {
    let place = placeOf(at);
    let frequencies = min(p.unitM / vec3f(PROVINCE_M, OUTCROP_M, FOLD_M), p.cellsPerUnit * vec3f(0.06, 0.15, 0.03));
    let folded = vec3f(place.x + 0.3 * place.z, place.y, 2.0 * place.z);
    let fault = clamp(FAULT_SHARPNESS * solidFractal(folded.zyx, 0.7 * frequencies.z, 1u, 1.0, p.seed + 85u), -1.0, 1.0);
    rock = vec4f(
      solidFractal(place, 1.3 * frequencies.x, 3u, 0.6, p.seed + 60u),
      solidFractal(place, frequencies.x, 2u, 0.7, p.seed + 50u),
      solidFractal(place, frequencies.y, 3u, 0.8, p.seed + 70u),
      solidFractal(folded, frequencies.z, 2u, 0.35, p.seed + 80u) + FAULT_THROW * fault,
    );
  }
  textureStore(geology, at, rock);
}
