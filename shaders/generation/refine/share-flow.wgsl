// What a cell gives its lower neighbours, as explained in src/generation/refine/wear.ts.
#include refine/ring

fn cell(at: vec2i) {
  let own = read_surface(at).x;
  var share = 0.0;
  if (own > p.seaLevelM) {
    let slopes = slopesOf(dropsAround(at, own), read_rows(vec2i(0, at.y)));
    let weights = fourthPower(max(slopes.sides, vec4f(0.0))) + fourthPower(max(slopes.corners, vec4f(0.0)));
    share = read_flow(at).x - log2(dot(weights, vec4f(1.0)) + LEAST_WEIGHT);
  }
  textureStore(shares, at, vec4f(share));
}
