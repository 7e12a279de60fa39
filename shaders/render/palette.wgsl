#include core/noise
#include render/nature

struct Ground {
  cell: vec2f,
  heightM: f32,
  // In sea depths.
  aboveSea: f32,
  slope: f32,
  // Positive in hollows and negative on ridges.
  hollow: f32,
  // 1 is the depth that the map started with, so more is a deposit and less is scour.
  soil: f32,
  // How far the slope faces the equator.
  sunward: f32,
  // How near the sea is, from 0 to 1.
  seaside: f32,
  // How fully each hides the ground, from 0 to 1.
  ice: f32,
  debris: f32,
}

// The colour of the ground in white light, and how rocky it is.
fn groundColour(ground: Ground) -> vec4f {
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

  // Meadow on the flats, woods on the lower slopes and in hollows, dry grass towards the tops.
  var colour = mix(rgb(108, 134, 68), rgb(136, 142, 80), saturate(0.4 + 0.7 * patches));
  let woods = smoothstep(0.05, 0.45, ground.slope + 0.25 * patches + 0.2 * hollow + 0.15 * grain);
  colour = mix(colour, rgb(58, 92, 52), 0.85 * woods);
  colour = mix(colour, rgb(156, 146, 100), smoothstep(0.3, 0.85, altitude + 0.16 * patches - 0.22 * hollow));

  let bands = noise(vec2f(altitude * 46.0 + patches, 0.37), 3u);
  let pale = saturate(0.45 + 0.4 * bands + 0.3 * grain - 0.3 * hollow);
  var rock = mix(rgb(108, 102, 96), rgb(164, 156, 144), pale);
  var dry = 0.0;
  var snow = 0.0;
  var lush = 0.0;
  if (frame.natural > 0.0) {
    // Shade and hollows keep ground cool and moist, which lays the biomes' borders along the relief.
    let climate = climateAt(vec2i(ground.cell));
    let warmth = climate.x + 1.2 * patches + 0.8 * grain + 1.8 * ground.sunward - 1.2 * hollow;
    let water = climate.y * exp2(0.35 * patches + 0.2 * grain + 0.3 * hollow - 0.35 * ground.sunward);
    let own = natureOf(vec2f(warmth, water)).rgb;
    colour = own * own * (1.0 + 0.16 * grain + 0.14 * patches) * (1.2 - 0.3 * woods);
    dry = (1.0 - smoothstep(200.0, 560.0, water)) * smoothstep(0.0, 10.0, warmth);
    lush = smoothstep(450.0, 1100.0, water) * smoothstep(-2.0, 4.0, warmth);
    snow = 1.0 - smoothstep(-4.5, -2.0, warmth);
    let beds = noise(vec2f(altitude * 13.0 + 0.15 * patches, 0.37), 4u);
    rock = mix(rock, mix(rgb(150, 94, 70), rgb(200, 170, 132), saturate(0.55 + 1.2 * beds + 0.35 * bands + 0.1 * grain)), dry);
  }
  let cliff = smoothstep(0.1, 0.5, ground.seaside) * smoothstep(0.5, 0.85, ground.slope + 0.1 * grain);
  let bare = max(max(cliff,
    smoothstep(0.68, 1.05, ground.slope + 0.12 * grain + 0.22 * smoothstep(0.5, 1.0, altitude) - 0.1 * hollow + 0.45 * dry - 0.55 * lush)),
    0.75 * (1.0 - smoothstep(0.0, 0.45, ground.soil)) * smoothstep(0.1, 0.5, ground.slope),
  );
  colour = mix(colour, rock, bare);

  let deposit = smoothstep(1.08, 2.6, ground.soil) * (1.0 - smoothstep(0.35, 0.8, ground.slope));
  let beach = smoothstep(0.15, 0.9, ground.seaside * (1.0 + 0.9 * patches)) * (1.0 - smoothstep(0.002, 0.007, altitude + 0.002 * patches)) * (1.0 - smoothstep(0.2, 0.5, ground.slope));
  let sand = max(max(0.9 * deposit, beach), f32(ground.aboveSea < 0.0));
  colour = mix(colour, mix(rgb(196, 178, 138), rgb(212, 198, 162), saturate(0.5 + grain)), sand);
  colour = mix(colour, mix(rgb(150, 144, 136), rgb(186, 178, 164), saturate(0.5 + grain + 0.5 * patches)), ground.debris * ground.debris);
  colour = mix(colour, rgb(236, 240, 246), snow * (1.0 - smoothstep(0.95, 1.5, ground.slope - 0.5 * hollow)) * f32(ground.aboveSea > 0.0));
  // Thin ice does not lie on a cliff.
  let ice = smoothstep(0.05, 0.4, ground.ice * (1.0 - (1.0 - ground.ice) * smoothstep(0.7, 1.2, ground.slope)));
  colour = mix(colour, mix(rgb(240, 244, 250), rgb(196, 220, 238), saturate(ground.ice * ground.ice * (0.7 + patches))), ice);
  return vec4f(colour * (1.0 - 0.16 * hollow), bare * (1.0 - max(sand, ice)) * (1.0 - ground.debris));
}
