// Moves water across the faces, and notes the share that left, from which the next flows take their budget.
fn carryWater(cell: ptr<function, Cell>, around: Surroundings) {
  let gain = carried((*cell).water, around.ahead.water, around.behind.water, around);
  (*cell).water += gain.x;
  adjust_waterResized(bitcast<i32>(gain.y));
  let outflow = max(around.ahead.flow, vec4i(0)) + max(around.behind.flow, vec4i(0));
  (*cell).outflow = u32(outflow.x + outflow.y + outflow.z + outflow.w + 255) >> 8u;
}
