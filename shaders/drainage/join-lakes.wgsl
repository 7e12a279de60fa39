// The water in one basin is connected, so a lake is a set of basins whose water touches. Each group picks
// the least that it touches.
#include drainage/masks

fn item(index: u32) {
  if (index >= maskWords()) {
    return;
  }
  let top = maskTop(index);
  var boundary = 0u;
  for (var rest = load_masks(index); rest != 0u; rest &= rest - 1u) {
    let row = firstTrailingBit(rest);
    let at = top + vec2i(0, i32(row));
    let own = groupAt(at);
    for (var k = 0u; k < 4u; k++) {
      let beside = across(at, k);
      let other = groupAt(beside);
      if (other != own && has(textureLoad(routes, beside, 0).x, SUBMERGED)) {
        min_basins(word(max(own, other), BEYOND), min(own, other));
        boundary |= 1u << row;
      }
    }
  }
  store_masks(index, boundary);
  if (boundary != 0u) {
    store_state(0u, p.round);
  }
}
