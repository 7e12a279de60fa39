// A shape's level part and its sides, as explained in src/landforms/shapes/mould.ts.
#include core/noise
#include brushes/move
#include shapes/ravines

struct Nearest {
  awayM: f32,
  levelM: f32,
  way: vec2f,
}

fn nearestOn(place: vec2f) -> Nearest {
  let reachM = p.floorM + p.sideM.y + p.wanderM;
  var awayM = 1e30;
  var ownM = 0.0;
  // The way, the level and the weight.
  var sums = vec4f(0.0, 0.0, 0.0, 1e-20);
  var inside = false;
  var first = read_line(vec2i(p.points.x, 0)).xyz;
  for (var point = p.points.x; point < p.points.y; point++) {
    let last = read_line(vec2i(point + 1, 0)).xyz;
    let offset = place - first.xy;
    let along = last.xy - first.xy;
    let t = saturate(dot(offset, along) / (dot(along, along) + 1e-12));
    let off = offset - t * along;
    let distanceM = length(off);
    let levelM = first.z + t * (last.z - first.z);
    if ((place.y < first.y) != (place.y < last.y) && offset.x < offset.y * along.x / along.y) {
      inside = !inside;
    }
    ownM = select(ownM, levelM, distanceM < awayM);
    awayM = min(awayM, distanceM);
    let share = distanceM / reachM;
    let root = max(1.0 - share, 0.0) / (share * share + 1e-6);
    sums += root * root * vec4f(off / (distanceM + 1e-6), levelM, 1.0);
    first = last;
  }
  let closed = p.kind >= PLATEAU_MOULD;
  let blend = select(step01((awayM - p.floorM) / (p.floorM + p.cellSizeM.x)), 0.0, closed);
  return Nearest(select(awayM, -awayM, closed && inside), ownM + blend * (sums.z / sums.w - ownM), sums.xy / sums.w);
}

fn step01(share: f32) -> f32 {
  return smoothstep(0.0, 1.0, share);
}

fn shapedM(place: vec2f, nearest: Nearest, groundM: f32) -> f32 {
  let lake = p.kind == LAKE_MOULD;
  let swell = fractal(0.6 * place / p.waveM, 4u, 0.55, p.seed);
  let edgeM = nearest.awayM - p.wanderM * select(saturate(0.5 + swell), clamp(swell, -1.0, 1.0), lake);
  if (lake && edgeM < 0.0) {
    let shallow = max(1.0 + edgeM / p.shelfM, 0.0);
    return nearest.levelM - p.depthM * (1.0 - shallow * shallow);
  }
  var dam = 1.0;
  var ownM = nearest.levelM + p.crossSlope * clamp(nearest.awayM, 0.0, p.sideM.x);
  if (lake) {
    dam -= step01(((groundM - nearest.levelM) / p.freeboardM - 2.0) / 3.0);
    ownM += p.freeboardM * min(3.0 * edgeM / p.floorM, 1.0);
  }
  var spurs = 0.0;
  if (edgeM > 0.0 && p.ravines > 0.0) {
    spurs = ravinesAt(place / p.waveM, nearest.way, max(p.cellSizeM.x, p.cellSizeM.y) / p.waveM, p.seed + 8u);
  }
  let lobe = saturate(0.5 - 0.5 * spurs * clamp((groundM - ownM) / p.freeboardM, -1.0, 1.0));
  let outM = max(edgeM - dam * p.floorM - p.lobeM * lobe, 0.0);
  let widthM = clamp(abs(groundM - ownM) / p.slope, p.sideM.x, p.sideM.y);
  let t = min(max(outM * (1.0 + 0.45 * clamp(swell, -1.0, 1.0)) / widthM, outM / (p.sideM.y - p.lobeM)), 1.0);
  if (t == 1.0) {
    return groundM;
  }
  let share = mix(t * t * (3.0 - 2.0 * t), t * (2.0 - t), p.sharpness);
  let heightM = ownM + share * (groundM - ownM) + p.ravines * abs(groundM - ownM) * share * (1.0 - share) * spurs;
  return select(heightM, min(heightM, groundM), p.kind == CHANNEL_MOULD);
}

fn cell(at: vec2i) {
  var cell = unpackCell(read_cells(at));
  let place = (vec2f(at - vec2i(p.west, 0)) + 0.5) * p.cellSizeM;
  let nearest = nearestOn(place);
  if (nearest.awayM < p.floorM + p.sideM.y + p.wanderM) {
    let groundM = f32(cell.ground) / GROUND_UNITS_PER_M;
    let freedom = freedomAt(at);
    moveGround(&cell, (shapedM(place, nearest, groundM) - groundM) * GROUND_UNITS_PER_M * freedom);
    if (p.kind == LAKE_MOULD && nearest.awayM < p.wanderM && freedom == 1.0 && cell.ground > p.seaLevel) {
      let level = i32(floor(nearest.levelM * GROUND_UNITS_PER_M + 0.5));
      let depth = min(u32(max(level - cell.ground, 0)), u32(MAX_WATER) >> WATER_SHIFT) << WATER_SHIFT;
      count_poured(max(depth, cell.water) - cell.water);
      cell.water = max(cell.water, depth);
    }
  }
  replace_cells(at, packCell(cell));
}
