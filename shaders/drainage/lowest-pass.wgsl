// Finds each group's lowest pass, and then the group beyond it. Of several it takes the one with the least number, so
// the only cycles are pairs.
#include drainage/basins

fn offer(group: u32, beyond: u32, key: u32) {
  let lowest = load_basins(word(group, PASS));
#if CHOOSE
  if ((key == lowest) & (group != 0u)) {
    min_basins(word(group, BEYOND), beyond);
  }
#else
  if (key < lowest) {
    min_basins(word(group, PASS), key);
  }
#endif
}

fn item(index: u32) {
  if (index >= load_left(PASSES_LEFT)) {
    return;
  }
  let near = load_basins(word(load_nearSides(index), GROUP));
  let far = load_basins(word(load_farSides(index), GROUP));
  if (near != far) {
    let key = load_passes(index);
    offer(near, far, key);
    offer(far, near, key);
  }
}
