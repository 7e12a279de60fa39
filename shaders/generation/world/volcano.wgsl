// A cone and its crater, as explained in src/generation/world/volcano.ts.
#include refine/place

fn cell(at: vec2i) {
  let place = placeOf(at);
  let offset = place - p.vent.xyz;
  let away = length(offset) / p.radius;
  let groundM = read_surface(at).x;
  // Noise that changes far faster around the cone than down it gives lava flows and ribs.
  let radial = offset / (length(offset) + 0.02 * p.radius) * (1.0 + 1.2 * away);
  let wander = offset / p.radius;
  let lobes = solidFractal(wander, 2.5, 2u, 0.6, p.seed + 20u);
  let ribs = solidFractal(radial + 0.06 * solidFractal(wander, 7.0, 2u, 0.6, p.seed + 22u), 1.8, 3u, 0.75, p.seed + 24u);
  let reach = away * (1.0 + 0.45 * lobes + 0.25 * (0.25 - abs(ribs)) * (1.0 - smoothstep(0.3, 0.9, away)));
  let coneM = p.coneM * (exp(-CONCAVITY * max(reach, SUMMIT)) + APRON * (1.0 - reach));
  let built = 0.5 * (groundM + coneM + sqrt((groundM - coneM) * (groundM - coneM) + BLEND * BLEND * p.coneM * p.coneM));
  let inCrater = length(offset + 0.3 * SUMMIT * p.radius * vec3f(1.0, 0.0, 0.5)) / (CRATER * p.radius) * (1.0 + 0.55 * solidFractal(wander, 22.0, 2u, 0.6, p.seed + 28u));
  let bowlM = p.craterM * max(1.0 - inCrater * inCrater, 0.0);
  textureStore(surface, at, vec4f(select(groundM, built, p.coneM > 0.0) - bowlM));
}
