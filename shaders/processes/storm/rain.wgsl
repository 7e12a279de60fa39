// Rain falls on land, up to the depth limit. A void lies below any sea level, so it gets none either.
#include core/hash

fn rain(cell: ptr<function, Cell>, around: Surroundings) {
  let share = (p.rain * u32(around.paint.y) + (hash(around.at, p.seed) >> 26u)) / RAINFALL_STEPS;
  let offered = select(0u, share, (*cell).ground > p.seaLevel);
  let fallen = min(offered, MAX_WATER - min((*cell).water, MAX_WATER));
  (*cell).water += fallen;
  count_rain(fallen);
  count_refused(offered - fallen);
}
