// Of the groups beyond a group's lowest passes, picks the one with the least number. The only cycles are then pairs.
#include drainage/masks

fn claim(group: u32, key: u32, beyond: u32) {
  if (load_basins(word(group, PASS)) == key) {
    min_basins(word(group, BEYOND), beyond);
  }
}

fn item(index: u32) {
  if (index >= maskWords()) {
    return;
  }
  let top = maskTop(index);
  for (var rest = load_masks(maskWords() + index); rest != 0u; rest &= rest - 1u) {
    let at = top + vec2i(0, i32(firstTrailingBit(rest)));
    let own = groupAt(at);
    let height = textureLoad(surface, at, 0).x;
    for (var k = 0u; k < 4u; k++) {
      let beside = across(at, k);
      let other = groupAt(beside);
      if (other != own) {
        let key = keyOf(max(height, textureLoad(surface, beside, 0).x));
        claim(own, key, other);
        claim(other, key, own);
      }
    }
  }
}
