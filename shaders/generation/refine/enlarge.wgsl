// The parent's ground on the finer grid, with its rivers, as explained in src/generation/refine/enlarge.ts.
#include refine/iced
#include refine/parent
#include refine/place
#include drainage/routes
#include domain/lookup

struct Channel {
  // How far the ground must go down.
  cut: f32,
  flow: f32,
}

fn channelAt(on: vec2f, heightM: f32, slope: f32, cellM: f32, cellFlow: f32) -> Channel {
  var channel = Channel(0.0, 0.0);
  let nearest = vec2i(floor(on + 0.5));
  for (var k = 0; k < 9; k++) {
    let source = nearest + vec2i(k % 3 - 1, k / 3 - 1);
    let flow = texelOf(coarserFlow, p.parentSize, source).x;
    if (flow - cellFlow <= STREAM) {
      continue;
    }
    let form = texelOf(forms, p.parentSize, source);
    if (form.w < 0.0) {
      continue;
    }
    let step = stepTo(u32(form.w));
    let offset = on - vec2f(source);
    let along = saturate(dot(offset, vec2f(step)) / dot(vec2f(step), vec2f(step)));
    let away = length((offset - along * vec2f(step)) / p.ratio);
    let river = smoothstep(STREAM, RIVER, flow - cellFlow);
    let weight = smoothstep(0.0, 1.0, flow - p.head) * max(river, smoothstep(STREAM, STREAM + 2.0, flow - cellFlow) * smoothstep(-0.1, 0.1, form.y / (form.x + 1e-9)))
      * (1.0 - smoothstep(1.25, 1.5, max(abs(offset.x), abs(offset.y))));
    let ends = vec2f(texelOf(coarser, p.parentSize, source).x, max(texelOf(coarser, p.parentSize, source + step).x, p.seaLevelM));
    let gentle = 1.0 - smoothstep(0.01, 0.06, (ends.x - ends.y) * p.ratio.y / cellM);
    let floorCells = min(p.floorWidth * exp2(0.5 * flow) / cellM, WIDEST_FLOOR) * gentle;
    let bank = BANK * max(away - BED - floorCells, 0.0) + NOTCH * (1.0 - gentle) * (away - 1.0);
    channel.cut = max(channel.cut, weight * (heightM - mix(ends.x, ends.y, along) - cellM * slope * bank));
    channel.flow = max(channel.flow, weight * (1.0 - smoothstep(BED, BED + 0.3, away)) * (flow - cellFlow));
  }
  return channel;
}

// A cubic through the parent's land, or with a `way` of −1 its sea floor. The other side counts as sea level.
fn groundAt(on: vec2f, way: f32) -> f32 {
  let near = vec2i(floor(on));
  let across = weights(on.x - floor(on.x), true);
  let down = weights(on.y - floor(on.y), true);
  // Differences from one cell keep level ground exactly level.
  let datumM = max(way * texelOf(coarser, p.parentSize, near).x, way * p.seaLevelM);
  var sum = 0.0;
  for (var j = 0; j < 4; j++) {
    let first = near + vec2i(-1, j - 1);
    let heights = vec4f(texelOf(coarser, p.parentSize, first).x, texelOf(coarser, p.parentSize, first + vec2i(1, 0)).x, texelOf(coarser, p.parentSize, first + vec2i(2, 0)).x, texelOf(coarser, p.parentSize, first + vec2i(3, 0)).x);
    sum += down[j] * dot(across, max(way * heights, vec4f(way * p.seaLevelM)) - datumM);
  }
  // Beyond the outermost cells, the slope runs on.
  let beyond = (on - clamp(on, vec2f(0.0), vec2f(p.parentSize - 1))) * vec2f(f32(1u - p.wrap), 1.0);
  var onward = 0.0;
  if (any(beyond != vec2f(0.0))) {
    onward = linear(coarser, p.parentSize, on).x - linear(coarser, p.parentSize, on - 2.0 * beyond).x;
  }
  return way * (datumM + sum) + onward;
}

fn cell(at: vec2i) {
  let place = placeOf(at);
  let row = read_rows(vec2i(0, at.y));
  let cellM = 1.0 / row.y;
  let cellFlow = log2(row.w);
  let world = inWorld(at);
  var inset = min(vec2f(world.cell) + 0.5, vec2f(p.worldSize - world.cell) - 0.5);
  inset.x = select(inset.x, 9.0, p.period.y > 0);
  let bends = vec2f(solidFractal(place, BEND_FREQUENCY * p.cellsPerUnit, 1u, 1.0, p.levelSeed), solidFractal(place, BEND_FREQUENCY * p.cellsPerUnit, 1u, 1.0, p.levelSeed + 1u));
  let offCoast = linear(forms, p.parentSize, world.onParent - world.parentCorner).z;
  let on = fma(p.bend * offCoast * offCoast * saturate(inset / 6.0), bends, world.onParent) - world.parentCorner;

  let form = linear(forms, p.parentSize, on);
  let bump = solidFractal(place, BUMP_FREQUENCY * p.cellsPerUnit, 1u, 1.0, p.levelSeed + 2u);
  let side = form.z + p.raggedness * (1.0 - form.z * form.z) * (bump + LANDWARD);
  let shore = min(3.0 * abs(side), 1.0);
  let groundM = groundAt(on, select(-1.0, 1.0, side > 0.0));
  var heightM = 0.0;
  var soft = 0.0;
  var flow = 0.0;
  if (side > 0.0) {
    let rock = linear(geology, p.parentSize, on);
    let iced = icedAt(groundM, rock);
    let parentFlow = linear(coarserFlow, p.parentSize, on).x - cellFlow;
    let buried = p.buried * smoothstep(APRON_HEAD, APRON_FOOT, parentFlow) * (1.0 - smoothstep(p.bareSlope - 0.2, p.bareSlope + 0.1, form.x));
    soft = SOFTNESS * rock.x + rock.z - 0.3 * bump - ICE_HARDENING * iced - APRON_HARDENING * buried;
    let knolls = p.knolls * iced * smoothstep(0.03, 0.25, form.x) * exp2(rock.z);
    let rugged = smoothstep(-0.3, 0.4, rock.x + 0.5 * rock.z);
    let jitter = (0.12 + rugged) * (dither(hash(world.cell, p.levelSeed)).y - 0.5);
    let bumpM = (1.0 - buried) * cellM * (bump * knolls + min(form.x, STEEPEST) * (p.bumps * rugged * bump + p.jitter * jitter));
    let channel = channelAt(on, groundM + bumpM, form.x, cellM, cellFlow);
    let aboveM = max(groundM - p.seaLevelM, LEAST_HEIGHT_M);
    heightM = max(groundM, p.seaLevelM + LEAST_HEIGHT_M) + max(bumpM - channel.cut, -0.7 * aboveM);
    heightM -= (1.0 - shore) * (heightM - p.seaLevelM);
    flow = shore * max(channel.flow, clamp(parentFlow - 1.0, 0.0, HILLSLOPE));
  } else {
    let depthM = max(p.seaLevelM - groundM, LEAST_HEIGHT_M);
    heightM = p.seaLevelM - shore * max(depthM - p.raggedness * cellM * min(form.x, STEEPEST) * bump, 0.3 * depthM);
  }
  textureStore(surface, at, vec4f(heightM));
  textureStore(base, at, vec4f(heightM));
  textureStore(rivers, at, vec4f(cellFlow + flow));
  textureStore(softness, at, vec4f(soft * shore));
}
