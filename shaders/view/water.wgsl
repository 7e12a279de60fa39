// What moves on water, and what it mirrors.
#include core/noise

// Ripples about ten pixels long at any distance: two octaves, one fading in as the other fades out.
fn ripples(place: Place) -> vec2f {
  let level = log2(9.0 * sqrt(length(place.dx) * length(place.dy)) + 0.05);
  var slope = vec2f(0.0);
  for (var k = 0.0; k < 2.0; k += 1.0) {
    let at = vec2f(0.8 * place.at.x + 0.6 * place.at.y, 1.3 * place.at.y - place.at.x) / exp2(floor(level) + k);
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

// The land that a ray from the water meets, and how surely it does.
fn mirroredLand(world: vec3f, ray: vec3f) -> vec4f {
  var found = vec4f(0.0);
  var reach = 0.0015 * frame.eye.w;
  for (var k = 0; k < 20 && found.a < 0.97; k++) {
    let at = world + reach * ray;
    let cell = at.xy / frame.cellScale + 0.5;
    if (any(cell < vec2f(0.0)) || any(cell > vec2f(frame.size))) {
      break;
    }
    let light = textureSampleLevel(lights, smoothly, cell / vec2f(frame.size), 0, 0.0);
    let under = smoothstep(-0.12, 0.12, (light.z + frame.baseZ - at.z) / (reach * ray.z + 1e-3));
    if (under > 0.0) {
      let paint = textureSampleLevel(colours, smoothly, cell / frame.overview, 0, 1.5).rgb;
      let slope = textureSampleLevel(shapes, smoothly, cell / frame.overview, 0, 1.5).xy;
      found += (1.0 - found.a) * under * vec4f(paint * paint * lightOn(normalize(vec3f(-slope, 1.0)), light.xy), 1.0);
    }
    reach *= 1.36;
  }
  return vec4f(found.rgb / max(found.a, 1e-3), found.a);
}
