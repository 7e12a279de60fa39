// Rain falls on land, up to the depth limit. A void lies below any sea level, so it gets none either.
fn rain(cell: ptr<function, Cell>) {
  let offered = select(0u, p.rain, (*cell).ground > p.seaLevel);
  let fallen = min(offered, MAX_WATER - min((*cell).water, MAX_WATER));
  (*cell).water += fallen;
  count_rain(fallen);
  count_refused(offered - fallen);
}
