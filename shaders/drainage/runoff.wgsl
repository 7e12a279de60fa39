// What each cell adds to the flow through it: rain, less evaporation if it is under a lake.
#include domain/paint

fn cell(at: vec2i) {
  let route = read_routes(at).x;
  var added = 0.0;
  if ((route & (SEA | NO_GROUND)) == 0u) {
    let rate = p.rain * paintAt(rainfall, vec2f(at), p.size).x - select(0.0, p.evaporation, (route & SUBMERGED) != 0u);
    added = rate * read_rows(vec2i(0, at.y)).w;
  }
  textureStore(runoff, at, vec4f(added));
}
