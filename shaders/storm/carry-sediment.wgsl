// Suspended sediment crosses each face in the same share as the water.
fn carrySediment(cell: ptr<function, Cell>, around: Surroundings) {
  let own = (*cell).sediment;
  (*cell).sediment += exchange(own, around.ahead.sediment, around.ahead.flow)
    + exchange(own, around.behind.sediment, around.behind.flow);
}
