// Turns each listed pass into its two basins and its height.
#include drainage/basins

fn item(index: u32) {
  if (index >= load_left(PASSES_LEFT)) {
    return;
  }
  let entry = load_passes(index);
  let at = unpacked(entry);
  let near = basinOf(load_labels(indexOf(neighbour(at, (entry >> 26u) & 7u))));
  store_nearSides(index, select(near, 0u, has(load_labels(indexOf(at)), OWN)));
  store_farSides(index, basinOf(load_labels(indexOf(neighbour(at, entry >> 29u)))));
  store_passes(index, keyOf(read_surface(at).x));
}
