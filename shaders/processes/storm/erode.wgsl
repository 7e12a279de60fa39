// Erosion and deposition by carrying capacity, as explained in src/processes/storm/erode.ts.
#include core/hash

fn groundBeside(side: Side, own: i32) -> vec4i {
  return select(side.ground, vec4i(own), side.ground == vec4i(VOID));
}

fn dropTo(side: Side, ground: vec4i, surface: i32) -> vec4f {
  return vec4f(max(surface - (max(ground, vec4i(p.seaLevel)) + vec4i(side.water >> vec4u(WATER_SHIFT))), vec4i(0)));
}

fn erode(cell: ptr<function, Cell>, around: Surroundings) {
  let ground = (*cell).ground;
  let depth = i32((*cell).water >> WATER_SHIFT);
  let sediment = i32((*cell).sediment);
  let ahead = groundBeside(around.ahead, ground);
  let behind = groundBeside(around.behind, ground);
  let low = min(ahead, behind);
  let high = max(ahead, behind);
  let lowest = min(min(min(low.x, low.y), min(low.z, low.w)), ground);
  let highest = max(max(high.x, high.y), max(high.z, high.w));
  let outAhead = max(around.ahead.flow, vec4i(0));
  let outBehind = max(around.behind.flow, vec4i(0));
  let outflow = outAhead + outBehind;
  let power = dot(p.perLength, vec4f(outAhead) * dropTo(around.ahead, ahead, ground + depth)
    + vec4f(outBehind) * dropTo(around.behind, behind, ground + depth));

  let strength = p.capacity * (1.0 / FLOW_UNITS) * f32(depth) * (f32(depth) / (f32(depth) + p.sheetDepth));
  let knob = select(0, max(ground - max(highest, p.seaLevel), 0), any(outflow > vec4i(0)));
  let shortfall = min(strength * power + p.splash * f32(knob), MAX_CAPACITY) - f32(sediment);
  let stiffness = 2.0 * strength * f32(outflow.x + outflow.y + outflow.z + outflow.w);
  let rounding = dither(hash(around.at, p.seed)).x;
  let rates = vec3f(p.soilRate, min(p.rockRate * around.paint.x, p.soilRate), p.settleRate);
  let amounts = min(abs(shortfall) * rates / (1.0 + stiffness * rates), vec3f(MAX_EXCHANGE));
  let cut = i32(max(min(amounts.x, f32((*cell).soil)), amounts.y) + rounding);

  var change = select(
    min(i32(amounts.z + rounding), sediment),
    -min(cut, (ground - max(lowest, p.seaLevel + 1)) >> 1u),
    shortfall > 0.0,
  );
  change = select(change, min(sediment, p.seaLevel + 1 - ground), ground <= p.seaLevel);
  change = min(change, max(min(highest + p.lip, MAX_GROUND) - ground, 0));
  if (around.freedom < 1.0) {
    change = i32(f32(clamp(change, -MAX_EXCHANGE, MAX_EXCHANGE)) * around.freedom);
  }
  change = select(change, 0, around.outlet | (ground == VOID));
  addGround(cell, change);
  (*cell).sediment = u32(sediment - change);
}
