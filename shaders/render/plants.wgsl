// Trees, tufts of grass and loose stones, as cards on a square of places around the eye. They stand where the baked materials have them.
#include render/frame
#include render/layers
#include render/lighting
#include render/drainage
#include climate/habitat
#include core/noise

const TUFT_SPACING_M = 0.3;
const TREE_HEIGHT_M = 15.0;
const CONIFER = 0.0;
const BROADLEAF = 1.0;
const TUFT = 2.0;
const STONE = 3.0;

struct Card {
  @builtin(position) position: vec4f,
  // From −1 to 1 across it, and from 0 to 1 up it.
  @location(0) at: vec2f,
  @location(1) world: vec3f,
  // Its colour, and its kind.
  @location(2) @interpolate(flat) look: vec4f,
  // How much of the sun and the sky it sees, and a number of its own.
  @location(3) @interpolate(flat) light: vec3f,
}

// A draw's first instance tells its kind: the tufts come after the trees.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Card {
  let across = i32(frame.plants);
  let tuft = i32(instance) >= across * across;
  let spacing = select(TREE_SPACING_M, TUFT_SPACING_M, tuft) / frame.cellM;
  let square = vec2i(floor(frame.eye.xy / spacing)) + vec2i(i32(instance) % across, i32(instance) / across % across) - across / 2;
  let random = unpack4x8unorm(hash(square, 31u));
  let cell = (vec2f(square) + 0.2 + 0.6 * random.xy) * spacing / frame.cellScale;
  let place = placeOf(cell, vec2f(0.5, 0.0), vec2f(0.0, 0.5));
  let trees = fetch(currents, place).zw;
  let paint = fetch(colours, place);
  let water = fetch(waters, place);
  let share = select(trees.x, 1.5 * (1.0 - 0.4 * trees.x - trees.y - paint.a - water.w) - 0.5, tuft);
  let chance = unpack4x8unorm(hash(square, 34u));
  let stone = tuft && chance.w < 0.9 * (trees.y - 0.4) + 0.02 * paint.a;
  if ((share < 0.12 + 0.88 * chance.x && !stone) || water.x > 0.1 || any(cell < vec2f(0.0)) || any(cell > vec2f(frame.size - 1))) {
    return Card();
  }
  let foot = vec3f(cell * frame.cellScale, meshTop(cell));
  let away = distance(foot, frame.eye.xyz) / spacing;
  let shape = fetch(shapes, place);
  let river = !tuft && frame.lakes > 0.0 && flowOf(markAt(vec2i(cell + 0.5))) >= frame.riverFlow;
  if (shape.z <= 0.0 || shape.w < 0.99 || river || (!tuft && away < 0.5)) {
    return Card();
  }

  let warmth = temperatureC(frame.latitudes.x, foot.z / frame.zPerUnit / GROUND_UNITS_PER_M - frame.baseM, frame.warmingC);
  let kind = select(f32(mix(9.0, warmth, frame.natural) > 5.0 + 9.0 * chance.y), select(TUFT, STONE, stone), tuft);
  let grown = (0.65 + 0.6 * random.z) * (1.0 - smoothstep(0.3, 0.5, away / frame.plants)) / frame.cellM;
  let size = grown * select(TREE_HEIGHT_M * select(vec2f(0.27, 1.15), vec2f(0.42, 0.85), kind == BROADLEAF), select(vec2f(0.26, 0.27), vec2f(0.1, 0.13) * (0.6 + 3.0 * pow(chance.y, 6.0)), stone), tuft);
  let toEye = normalize(frame.eye.xyz - foot);
  let right = normalize(vec3f(-toEye.y, toEye.x, 0.0) + vec3f(1e-6, 0.0, 0.0));
  // Seen from above it leans back, or it would be a line.
  let up = normalize(vec3f(0.0, 0.0, 1.0) + saturate(toEye.z) * 2.0 * cross(toEye, right));
  let at = vec2f(2.0 * f32(index & 1u) - 1.0, f32(index >> 1u));
  let world = foot + right * at.x * size.x + up * (at.y - 0.04) * size.y;
  let colour = paint.rgb * paint.rgb * (1.0 + (2.0 * random.w - 1.0) * select(vec3f(0.35, 0.2, 0.05), vec3f(0.3), stone));
  // A tree at the edge of a wood is no paler than one within it.
  let leaves = mix(colour, rgb(56, 84, 46), select(1.0 - 0.7 * trees.x, 0.0, tuft)) * select(vec3f(1.0), vec3f(1.5, 1.4, 0.9), kind == BROADLEAF);
  return Card(frame.viewProjection * vec4f(world, 1.0), at, world, vec4f(leaves, kind), vec3f(seenAt(place), 97.0 * chance.z));
}

@fragment
fn fragment(card: Card) -> @location(0) vec4f {
  let at = card.at;
  let own = card.light.z;
  let sharp = 1.0 - smoothstep(0.01, 0.06, fwidth(at.y));
  let leafy = (1.0 - smoothstep(0.002, 0.008, fwidth(at.y))) * noise(vec2f(90.0 * at.x, 130.0 * (at.y + 0.25 * abs(at.x))), 40u);
  let rough = noise(at * vec2f(3.5, 9.0) + own, 35u) + 0.6 * sharp * noise(at * vec2f(15.0, 44.0) + own, 36u) + 0.7 * leafy;
  // How far inside its outline the pixel is, and the shade within it.
  var inside = 0.0;
  var shade = 1.0;
  if (card.look.w == TUFT) {
    let spread = 5.0 * at.x / (0.55 + 0.45 * at.y * at.y) + own;
    let height = (0.45 + 0.55 * fract(0.618 * floor(spread) * floor(spread))) * (1.0 - 0.5 * at.x * at.x);
    inside = 0.3 * (1.0 - at.y / height) - abs(fract(spread) - 0.5) - f32(abs(spread - own) > 5.0);
    shade = (0.5 + 0.75 * at.y) * (0.8 + 0.4 * fract(0.37 * floor(spread)));
  } else if (card.look.w == STONE) {
    let face = floor(4.0 * atan2(at.y + 0.3, at.x + 0.4 * sin(own)) / 3.0 + own);
    let lean = 0.35 * sin(own + vec3f(0.0, 2.0, 4.0));
    inside = min(0.85 - at.y + 0.4 * lean.x * at.x, min(1.0 + at.x - (0.5 + lean.y) * at.y, 1.0 - at.x - (0.5 + lean.z) * at.y));
    shade = (0.45 + 0.75 * smoothstep(0.0, 0.5, at.y)) * (0.8 + 0.6 * fract(0.618 * face)) * (1.0 + 0.1 * rough);
  } else if (card.look.w == BROADLEAF) {
    inside = 0.8 + 0.28 * rough - length(vec2f(at.x, (at.y - 0.6) / 0.4));
    shade = (0.25 + 0.95 * at.y) * (1.0 + 0.55 * rough);
  } else {
    let tier = fract(9.0 * at.y + 1.1 * abs(at.x) + 0.5 * rough + own);
    inside = min((1.0 - at.y) * (1.0 - 0.36 * tier + 0.2 * rough) - abs(at.x), at.y - 0.13 - 0.04 * rough);
    shade = (0.4 + 0.75 * at.y) * (1.15 - 0.6 * tier * tier + 0.3 * rough);
  }
  let trunk = card.look.w < TUFT && abs(at.x) < 0.06 - 0.05 * at.y && at.y < 0.5;
  if (inside < 0.0 && !trunk) {
    discard;
  }
  let toEye = towardsEye(card.world);
  let bulge = select(0.9, 0.25, card.look.w >= TUFT);
  let normal = normalize(bulge * (1.6 * at.x * vec3f(-toEye.y, toEye.x, 0.0) + 0.55 * toEye) + vec3f(0.0, 0.0, 0.65 + 0.35 * rough * bulge));
  let colour = select(rgb(58, 50, 42) * (1.0 + 0.6 * rough), card.look.rgb * max(shade, 0.12), inside >= 0.0);
  // Some sun comes through leaves from behind.
  return toScreen(hazed(colour * (lightOn(normal, card.light.xy) + 0.12 * card.light.x * frame.sunlight.rgb), card.world));
}
