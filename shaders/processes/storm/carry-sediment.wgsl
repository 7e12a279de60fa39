// Suspended sediment crosses each face in the same share as the water.
fn carrySediment(cell: ptr<function, Cell>, around: Surroundings) {
  let gain = carried((*cell).sediment, around.ahead.sediment, around.behind.sediment, around);
  (*cell).sediment += gain.x;
  adjust_groundResized(bitcast<i32>(gain.y));
}
