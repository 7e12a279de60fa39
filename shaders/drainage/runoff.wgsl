// What each cell adds to the flow through it: rain, less evaporation.
#include domain/paint

fn cell(at: vec2i) {
  let route = read_routes(at).x;
  var added = 0.0;
  if ((route & (SEA | NO_GROUND)) == 0u) {
    let rain = p.rain * coarsePaintAt(rainfall, vec2f(at), p.size).x;
    var fromLand = 0.0;
    if (p.landEvaporation > 0.0) {
      let wetness = min(rain / p.landEvaporation, 1e15);
      fromLand = min(rain * inverseSqrt(1.0 + wetness * wetness), rain);
    }
    let rate = rain - select(fromLand, p.evaporation, (route & SUBMERGED) != 0u);
    added = rate * read_rows(vec2i(0, at.y)).w;
  }
  textureStore(runoff, at, vec4f(added));
}
