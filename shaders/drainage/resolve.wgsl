// Follows and shortens chains of links. Whatever another thread has stored meanwhile is further along the same chain.
fn cell(at: vec2i) {
  let index = u32(at.y * p.size.x + at.x);
  var word = load_labels(index);
  if (word >= LABEL) {
    return;
  }
  for (var links = 0; links < LINKS && word < LABEL; links++) {
    word = load_labels(word);
  }
  store_labels(index, word);
  if (word < LABEL) {
    store_state(0u, p.round);
  }
}
