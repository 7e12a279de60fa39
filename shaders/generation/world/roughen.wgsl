// Bumps for new gullies to start from, as explained in src/generation/world/furrow.ts.
#include core/noise

fn cell(at: vec2i) {
  var height = read_surface(at).x;
  if (height > p.seaLevelM) {
    let sides = vec4f(
      read_surface(clampToGrid(at + vec2i(1, 0))).x,
      read_surface(clampToGrid(at + vec2i(0, 1))).x,
      read_surface(clampToGrid(at - vec2i(1, 0))).x,
      read_surface(clampToGrid(at - vec2i(0, 1))).x,
    );
    let land = select(vec4f(height), sides, sides > vec4f(p.seaLevelM));
    let rise = 0.5 * length(land.xy - land.zw);
    let bump = BUMPS * p.strength * rise * fractal(BUMP_FREQUENCY * vec2f(at), 2u, 0.6, p.seed);
    height += max(bump, MOST_SINKING * (p.seaLevelM - height));
  }
  replace_surface(at, vec4f(height));
}
