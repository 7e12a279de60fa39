// Tells the kernels of a round how much there is to do, so that the host need not ask.
#if START
fn item(index: u32) {
  store_left(BASINS_LEFT, min(load_found(PITS) + 1u, p.basins));
  store_left(PASSES_LEFT, min(load_found(LISTED_PASSES), p.passes));
}
#else
#include drainage/basins

// The outlets' group has a pass for as long as any other group is left.
fn item(index: u32) {
  if (load_basins(word(0u, PASS)) == NONE) {
    store_left(BASINS_LEFT, 0u);
    store_left(PASSES_LEFT, 0u);
  } else {
    add_left(ROUNDS, 1u);
  }
}
#endif
