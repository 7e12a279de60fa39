#include core/noise
#include render/nature

struct Ground {
  cell: vec2f,
  heightM: f32,
  // 0 on dry ground, 1 under a lake and 2 under the sea.
  water: f32,
  slope: f32,
  // Positive in hollows and negative on ridges.
  hollow: f32,
  // 1 is the depth that the map started with, so more is a deposit and less is scour.
  soil: f32,
  // How far the slope faces the equator.
  sunward: f32,
  // How near the sea is, from 0 to 1.
  seaside: f32,
  iceM: f32,
  debrisM: f32,
  // Two painted materials: the place of each in the table, and its weight in 255ths.
  painted: vec4u,
}

// As src/cartography/material-rules.ts packs them.
struct Material {
  colour: vec3f,
  tint: f32,
  second: vec3f,
  texture: f32,
  conditions: vec4f,
}

struct Materials {
  materials: array<Material, MAX_MATERIALS>,
  conditions: array<vec4f, MAX_CONDITIONS>,
  biomes: array<vec4u, 2 * MAX_CONDITIONS>,
}

@group(1) @binding(12) var<uniform> table: Materials;

struct Cover {
  // In white light.
  colour: vec3f,
  // The shares of rock, trees, scree and all that is smooth. The rest is grass.
  textures: vec4f,
}

// In the order of QUANTITIES in src/cartography/materials.ts, and then the water's code.
var<private> values: array<f32, 12>;

// How well the best of a material's rules holds.
fn shareOf(conditions: vec2u, biome: u32) -> f32 {
  var best = 0.0;
  var share = 1.0;
  for (var at = conditions.x; at < conditions.y; at++) {
    let condition = table.conditions[at];
    let quantity = u32(condition.x) & (LAST - 1u);
    if (quantity == BIOME_RULE) {
      share *= f32((table.biomes[2u * at + (biome >> 7u)][(biome >> 5u) & 3u] >> (biome & 31u)) & 1u);
    } else {
      let value = values[quantity];
      share *= smoothstep(-0.5, 0.5, min(value - condition.y, condition.z - value) * condition.w);
    }
    let last = condition.x >= LAST;
    best = select(best, max(best, share), last);
    share = select(share, 1.0, last);
  }
  return best;
}

fn coverOf(ground: Ground) -> Cover {
  let place = ground.cell * abs(frame.cellScale) / f32(max(frame.size.x, frame.size.y));
  var patches = fractal(place * 22.0, 3u, 0.7, 5u);
  // Towards a joined side, they turn into those that lie beyond it.
  let beyond = frame.wraps * smoothstep(0.96, 1.0, ground.cell.x / f32(frame.size.x));
  if (beyond > 0.0) {
    let width = f32(frame.size.x) * abs(frame.cellScale.x) / f32(max(frame.size.x, frame.size.y));
    patches = mix(patches, fractal(vec2f(place.x - width, place.y) * 22.0, 3u, 0.7, 5u), beyond);
  }
  let grain = noise(vec2f(0.8 * ground.cell.x + 0.6 * ground.cell.y, 0.8 * ground.cell.y - 0.6 * ground.cell.x) * 0.43, 9u);
  let altitude = (ground.heightM - frame.landM.x) / (frame.landM.y - frame.landM.x);
  let hollow = clamp(ground.hollow * 1.6, -1.0, 1.0);

  // Shade and hollows keep ground cool and moist, which lays the materials' borders along the relief.
  let scatter = 1.2 * patches + 0.5 * grain - 1.2 * hollow;
  var warmth = max(LOWLAND_C - COOLING_C * altitude + scatter, COLDEST_PLAIN_C);
  var water: f32 = PLAIN_WATER_MM;
  if (frame.natural > 0.0) {
    let climate = climateAt(vec2i(ground.cell));
    warmth = climate.x + scatter + 1.8 * ground.sunward;
    water = climate.y * exp2(0.35 * patches + 0.2 * grain + 0.3 * hollow - 0.35 * ground.sunward);
  }
  let nature = natureOf(vec2f(warmth, water));
  let biome = select(u32(255.0 * nature.a + 0.5), 3u - u32(ground.water), ground.water > 0.0);
  values = array(
    ground.heightM, 100.0 * altitude + 0.2 * patches, degrees(atan(ground.slope)) + 2.5 * grain + 3.0 * patches, -100.0 * hollow,
    water, warmth, ground.debrisM, ground.iceM,
    100.0 * ground.soil, 100.0 * ground.seaside * (1.0 + 0.9 * patches), 50.0 + 60.0 * patches + 12.0 * grain + 20.0 * hollow, ground.water,
  );

  let beds = 0.8 * noise(vec2f(altitude * 13.0 + 0.15 * patches, 0.37), 4u) + 0.4 * noise(vec2f(altitude * 46.0 + patches, 0.37), 3u) - 0.3 * hollow;
  let tinted = nature.rgb * nature.rgb * (1.0 + 0.16 * grain + 0.14 * patches);
  let painted = vec2f(ground.painted.yw) / 255.0;
  var left = 1.0 - painted.x - painted.y;
  var cover = Cover();
  for (var index = frame.materials - 1; index >= 0; index--) {
    let material = table.materials[index];
    let ruled = left * select(shareOf(vec2u(material.conditions.xy), biome), 1.0, index == 0);
    left -= ruled;
    let weight = ruled + dot(painted, vec2f(ground.painted.xz == vec2u(u32(index))));
    let own = mix(material.colour, material.second, saturate(0.5 + select(0.7 * patches, beds, material.texture == ROCK) + 0.25 * grain));
    cover.colour += weight * (1.0 - 0.16 * hollow) * mix(own, tinted, material.tint * frame.natural);
    let kinds = vec4f(vec4f(material.texture) == vec4f(ROCK, TREES, SCREE, GRASS));
    cover.textures += weight * vec4f(kinds.xyz, 1.0 - dot(kinds, vec4f(1.0)));
  }
  return cover;
}
