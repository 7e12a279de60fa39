// Every wet cell loses the same depth, or all that it has.
fn evaporate(cell: ptr<function, Cell>) {
  let lost = min((*cell).water, p.evaporation);
  (*cell).water -= lost;
  count_evaporated(lost);
}
