// Follows and shortens chains of links. Whatever another thread has stored meanwhile is further along the same chain.
fn cell(place: vec2i) {
  // A chain is short where it runs towards cells that are done, so the rounds take the cells in opposite orders.
  let at = select(place, p.size - 1 - place, (p.round & 1u) == 0u);
  let index = u32(at.y * p.size.x + at.x);
  var word = load_labels(index);
  if (word >= LABEL) {
    return;
  }
  for (var links = 0u; links < p.links && word < LABEL; links++) {
    word = load_labels(word) & ~u32(OWN);
  }
  store_labels(index, word);
  if ((word < LABEL) & (p.round > 1u)) {
    store_unresolved(0u, p.round);
  }
}

#if REST
// `unresolved` holds the last round that left a link.
fn column(x: i32, firstRow: i32, endRow: i32) {
  if (load_unresolved(0u) + 1u < p.round) {
    return;
  }
  for (var y = firstRow; y < endRow; y++) {
    cell(vec2i(x, y));
  }
}
#endif
