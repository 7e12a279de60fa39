// Steady stream power, as explained in src/generation/world/carve.ts. `tops` is the new height, and `plains` how much further the
// flood plain reaches.
#include core/noise
#include core/solid-noise
#include core/stream-power
#include drainage/upstream
#include domain/lookup

fn root(at: vec2i, route: u32) {
  store_tops(indexOf(at), bitcast<u32>(max(read_surface(at).x / p.heightM, 0.0)));
}

fn climb(at: vec2i, route: u32, receiver: vec2i) {
  let plan = linear(rock, p.planSize, placeOn(p.planSize, vec2f(at)));
  let span = p.perM * select(1.0, DIAGONAL, (directionOf(route) & 1u) == 1u) / inverseLength(read_rows(vec2i(0, at.y)), directionOf(route));
  let below = bitcast<f32>(load_tops(indexOf(receiver)));
  let cell = 1.0 / f32(p.size.x * p.size.y);
  let share = max(read_discharge(at).x, 0.1 * cell);
  var head = p.head;
  if (head > 0.0) {
    let weak = solidFractal(vec3f(f32(at.x) + 0.5, 0.0, f32(at.y) + 0.5), p.provinces, 2u, 0.6, p.seed + 60u);
    head *= exp2(-HEAD_VARIETY * clamp(weak, -0.27, 0.6));
  }
  let size = log2(max(share, head)) - TRUNK;

  let bed = clamp(4.0 * noise(vec2f(BEDS * below, 0.37), p.seed), -1.0, 1.0);
  let doublings = p.strata * bed - size * select(p.concavity.x, p.concavity.y, size > 0.0);
  let worn = sqrt((share + 0.1 * plan.w * WORN_AREA) / (share + plan.w * WORN_AREA));
  let levelling = 1.0 - pow(clamp(below / plan.y, 0.1, 1.0), 16.0);
  let steep = mix(PLATEAU_STEEPNESS * exp2(-p.strata * bed), read_steepness(at).x, levelling * levelling * levelling);
  let free = steep * p.gain * exp2(doublings) * worn;
  let talus = p.talus * exp2(0.8 * p.strata * bed - GULLYING * (size + 4.0)) * sqrt(read_steepness(at).x / plan.x);
  let slope = free * talus / length(vec2f(free, talus));

  let own = p.plainWidth * plan.z * sqrt(share);
  let reach = bitcast<f32>(load_plains(indexOf(receiver)));
  let planed = saturate((reach - own) / span - 1.0);
  let power = p.cutting * (PACE * sqrt(share / cell) + 4.0 * planed);
  let steady = below + span * (LEAST_SLOPE + slope * mix(1.0, PLAIN_SLOPE, planed));
  let height = read_surface(at).x / p.heightM;
  store_plains(indexOf(at), bitcast<u32>(max(own, reach - span)));
  store_tops(indexOf(at), bitcast<u32>(max(mix(height, steady, incisionShare(power)), below + span * LEAST_SLOPE)));
}

fn store(at: vec2i, route: u32) {
  if (!has(route, OUTLET)) {
    textureStore(surface, at, vec4f(p.heightM * bitcast<f32>(load_tops(indexOf(at)))));
  }
}
