// The steps of a round that work on basins, not cells. A group is named after one of its basins, its root.
#include drainage/basins

fn item(basin: u32) {
  if (basin >= load_left(BASINS_LEFT)) {
    return;
  }
  var group = load_basins(word(basin, GROUP));
#if SEPARATE
  group = basin;
#elif RAISE
  // A group takes a pass only when it has none lower, so the basins that this raises are exactly one lake.
  let level = load_basins(word(group, PASS));
  if (group != 0u && level > load_basins(word(basin, LEVEL))) {
    store_basins(word(basin, LEVEL), level);
    store_lakes(basin, group);
  }
#elif HOOK
  // A root joins the group beyond its pass. Of a pair that chose each other, the lesser stays a root.
  if (group == basin && basin != 0u) {
    let beyond = load_basins(word(basin, BEYOND));
    if (beyond != NONE && (beyond < basin || load_basins(word(beyond, BEYOND)) != basin)) {
      group = beyond;
    }
  }
#elif GATHER
  for (var links = 0; links < LINKS; links++) {
    let next = load_basins(word(group, GROUP));
    if (next == group) {
      break;
    }
    group = next;
  }
#endif
  store_basins(word(basin, GROUP), group);
#if CLEAR
  store_basins(word(basin, PASS), NONE);
  store_basins(word(basin, BEYOND), NONE);
#endif
}
