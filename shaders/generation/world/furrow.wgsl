// Gullies that leave the large forms as they are, as explained in src/generation/world/furrow.ts.
#include drainage/routes

fn cell(at: vec2i) {
  var height = read_surface(at).x;
  let route = read_routes(at).x;
  if (!has(route, OUTLET | SUBMERGED | FLAT)) {
    var lack = 0.0;
    var bulge = 0.0;
    for (var k = 0u; k < 8u; k++) {
      let other = across(at, k);
      let weight = select(0.2, 0.05, (k & 1u) == 1u);
      let missing = read_base(other).x - read_surface(other).x;
      lack += weight * missing;
      bulge += weight * (read_base(at).x - height - missing);
    }
    let drop = max(height - read_surface(across(at, directionOf(route))).x, 0.0);
    let pace = PACE * f32(read_accumulation(at).x - 1u);
    let stream = pace / (1.0 + pace);
    let change = (1.0 - stream) * (RESTORE * lack + CREEP * bulge) - CUT * p.strength * stream * drop;
    height += max(change, MOST_SINKING * (p.seaLevelM - height));
  }
  replace_surface(at, vec4f(height));
}
