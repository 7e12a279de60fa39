// Finds each group's lowest pass. The first mask keeps the cells that are still on a boundary, and the second those
// that held a lowest pass when they were seen, which includes every one that holds it in the end.
#include drainage/masks

fn offer(group: u32, key: u32) -> bool {
  return group != 0u && key <= load_basins(word(group, PASS)) && key <= min_basins(word(group, PASS), key);
}

fn item(index: u32) {
  if (index >= maskWords()) {
    return;
  }
  let top = maskTop(index);
  let all = NONE >> u32(max(top.y + MASK_ROWS - p.size.y, 0));
  var boundary = 0u;
  var lowest = 0u;
  for (var rest = select(load_masks(index), all, p.round == 1u); rest != 0u; rest &= rest - 1u) {
    let row = firstTrailingBit(rest);
    let at = top + vec2i(0, i32(row));
    let own = groupAt(at);
    let others = vec4u(groupAt(across(at, 0u)), groupAt(across(at, 1u)), groupAt(across(at, 2u)), groupAt(across(at, 3u)));
    var apart = dot(vec4u(others != vec4u(own)), vec4u(1u, 2u, 4u, 8u));
    if (apart == 0u) {
      continue;
    }
    let height = textureLoad(surface, at, 0).x;
    var ownKey = NONE;
    var best = false;
    for (; apart != 0u; apart &= apart - 1u) {
      let k = firstTrailingBit(apart);
      let key = keyOf(max(height, textureLoad(surface, neighbour(at, k), 0).x));
      ownKey = min(ownKey, key);
      best |= offer(others[k], key);
    }
    best |= offer(own, ownKey);
    boundary |= 1u << row;
    lowest |= u32(best) << row;
  }
  store_masks(index, boundary);
  store_masks(maskWords() + index, lowest);
  if (boundary != 0u) {
    store_state(0u, p.round);
  }
}
