// The rest of Simple's tick, as explained in src/processes/simple/tick.ts.
#include core/hash
#include domain/mask
#include simple/rained
#include storm/faces

fn facesAt(place: vec2i) -> vec2i {
  let at = wrapped(place);
  return unpackFaces(select(0u, read_axisFlow(clampToGrid(at)).x, onGrid(at)));
}

fn cell(at: vec2i) {
  let before = rainedOn(at);
  let ground = before.ground;
  let fallen = before.water - read_cells(at).y;
  count_rain(fallen);
  count_refused(select(p.rain - fallen, 0u, ground == VOID));

  let flows = vec4i(facesAt(at), -facesAt(at + SIDES[2]).x, -facesAt(at + SIDES[3]).y);
  let trims = vec4u(0u, trimsAt(at.y).y, 0u, trimsAt(at.y).x);
  let bits = hash(at, before.water);
  var cell = before;
  var lowest = ground;
  var leaving = 0u;
  var crossed = 0.0;
  var standsOut = 0;
  var drops = vec2i(0);
  for (var k = 0; k < 4; k++) {
    let other = rainedOn(at + SIDES[k]);
    let face = vec4i(2 * flows[k], 0, 0, 0);
    let water = crossing(before.water, vec4u(other.water), face);
    let sediment = crossing(before.sediment, vec4u(other.sediment), face);
    let trim = vec4u(trims[k]);
    let resized = vec2i(resizing(water, face > vec4i(0), trim, bits), resizing(sediment, face > vec4i(0), trim, bits));
    cell.water += netGain(water, face) + bitcast<u32>(resized.x);
    cell.sediment += netGain(sediment, face) + bitcast<u32>(resized.y);
    adjust_waterResized(resized.x);
    adjust_groundResized(resized.y);
    crossed += f32(water.x);
    if (other.ground != VOID) {
      lowest = min(lowest, other.ground);
      standsOut += clamp(max(ground, p.seaLevel) - max(other.ground, p.seaLevel), -MAX_DROP, MAX_DROP);
    }
    if (flows[k] > 0) {
      drops[k & 1] = max(drops[k & 1], min(surfaceOf(before, before) - surfaceOf(other, before), MAX_DROP));
      leaving += water.x;
    }
  }
  cell.outflow = u32(min((dot(max(flows, vec4i(0)), vec4i(1)) + 255) >> 8u, 255));

  let outlet = ground == VOID || (p.openEdges != 0u && any((at == vec2i(0)) | (at == p.size - 1)));
  if (!outlet) {
    let drop = length(vec2f(drops));
    let power = f32(leaving) * clamp(drop + EXPOSURE * f32(standsOut), 0.0, 2.0 * drop);
    let load = f32(min(cell.sediment, 2u * MAX_CAPACITY));
    let shortfall = min(p.carrying * power / WATER_UNITS_PER_M, MAX_CAPACITY) - load;
    let share = DROP_SHARE / (1.0 + p.carrying * crossed / WATER_UNITS_PER_M);
    let freedom = select(1.0, freedomAt(at), p.masked != 0u);
    var change = 0;
    if (ground <= p.seaLevel) {
      change = i32(f32(min(min(cell.sediment, u32(p.seaLevel + 1 - ground)), MAX_CAPACITY)) * freedom);
    } else if (shortfall < 0.0) {
      change = i32(min(-shortfall * share, MAX_CHANGE) * freedom);
    } else {
      let mostCut = (ground - max(lowest, p.seaLevel + 1)) >> 1u;
      change = -i32(min(shortfall * min(share, PICK_UP_SHARE), f32(min(MAX_CHANGE, mostCut))) * freedom);
    }
    change = min(change, MAX_GROUND - ground);
    addGround(&cell, change);
    cell.sediment -= u32(change);
  }

  let evaporated = (cell.water + 99u) / 100u;
  cell.water -= evaporated;
  count_evaporated(evaporated);
  if (outlet) {
    count_waterLeft(cell.water);
    count_sedimentLeft(cell.sediment);
    cell.water = 0u;
    cell.sediment = 0u;
  } else if (ground <= p.seaLevel) {
    count_toSea(cell.water);
    cell.water = 0u;
  }
  replace_cells(at, packCell(cell));
}
