// What moves on water, and what it mirrors.
#include core/noise

const SEA_RIPPLES = 0.03;

// As `waterColour` takes it.
fn seaDepth(aboveSea: f32) -> f32 {
  return 0.42 - 3.0 * aboveSea;
}

// Ripples about ten pixels long at any distance: two octaves, one fading in as the other fades out.
fn ripples(cell: vec2f, pixel: f32) -> vec2f {
  let level = log2(9.0 * pixel + clamp(0.3 / frame.cellM, 0.004, 0.05));
  var slope = vec2f(0.0);
  for (var k = 0.0; k < 2.0; k += 1.0) {
    let at = vec2f(0.8 * cell.x + 0.6 * cell.y, 1.3 * cell.y - cell.x) / exp2(floor(level) + k);
    let drift = 0.5 * frame.seconds;
    slope += abs(1.0 - k - fract(level)) * vec2f(noise(at + drift, 11u), noise(at.yx - drift, 12u));
  }
  return slope;
}

// Streaks that lie along a current and drift with it. Two sets take turns, so that neither is stretched for long.
fn streaks(place: Place, current: vec2f) -> f32 {
  let size = exp2(round(log2(max(4.0 * frame.pixel * frame.pixelScale * frame.eye.w, 0.25))));
  var sum = 0.0;
  for (var turn = 0u; turn < 2u; turn++) {
    let phase = fract(0.7 * frame.seconds + 0.5 * f32(turn));
    for (var k = -1.5; k < 2.0; k += 1.0) {
      sum += (1.0 - abs(2.0 * phase - 1.0)) * noise(place.at / size + current * (0.75 * k - 7.0 * (phase - 0.5)), 13u + turn);
    }
  }
  return 0.5 * sum;
}

fn landAt(at: vec3f) -> vec4f {
  return textureSampleLevel(lights, smoothly, (at.xy / frame.cellScale + 0.5) / vec2f(frame.size), 0, 0.0);
}

fn clearance(at: vec3f) -> f32 {
  return at.z - landAt(at).z - frame.baseZ;
}

// The land that a ray from the water meets, and how surely it does.
fn mirroredLand(world: vec3f, ray: vec3f) -> vec4f {
  let ceiling = frame.landM.y * frame.zPerUnit * GROUND_UNITS_PER_M;
  let scale = max(frame.eye.w, 0.6 * f32(max(frame.size.x, frame.size.y)));
  var reach = 0.001 * scale;
  var last = 0.0;
  // The reach of the step that came nearest to the land, and its height above it as a share of its height.
  var nearest = vec2f(0.0, 1e9);
  for (var k = 0; k < 40 && nearest.y > 0.0; k++) {
    let at = world + reach * ray;
    let cell = at.xy / frame.cellScale;
    if (at.z > ceiling || any(cell < vec2f(0.0)) || any(cell > vec2f(frame.size))) {
      break;
    }
    let share = clearance(at) / (reach * ray.z + 1e-3);
    if (share < nearest.y) {
      nearest = vec2f(reach, share);
    }
    last = select(last, reach, share > 0.0);
    reach = 1.13 * reach + 0.001 * scale;
  }
  for (var k = 0; k < 5 && nearest.y <= 0.0; k++) {
    let middle = 0.5 * (last + nearest.x);
    let under = clearance(world + middle * ray) < 0.0;
    nearest.x = select(nearest.x, middle, under);
    last = select(middle, last, under);
  }
  if (nearest.y > 0.15) {
    return vec4f(0.0);
  }
  // A little further on, or the shore would lend the colour of the bed.
  let at = world + (nearest.x + 1.0 + f32(frame.size.x) / f32(textureDimensions(lights).x)) * ray;
  let uv = (at.xy / frame.cellScale + 0.5) / frame.overview;
  let paint = textureSampleLevel(colours, smoothly, uv, 0, 0.7).rgb;
  let slope = textureSampleLevel(shapes, smoothly, uv, 0, 0.7).xy;
  // Clumps stand in for the trees and the rocks.
  let clumps = 1.0 + 0.7 * noise(at.xy * min(frame.cellM / 14.0, 1.5), 18u) * (1.0 - smoothstep(0.5, 0.7, paint.b));
  return vec4f(vec3f(0.42, 0.56, 0.62) * clumps * paint * paint * lightOn(normalize(vec3f(-slope, 1.3)), 0.15 + 0.85 * landAt(at).xy), 1.0 - smoothstep(0.0, 0.15, nearest.y));
}
