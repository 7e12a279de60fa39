// Raises each cell to its basin's level, and masks the cells that this puts under water.
#include drainage/masks

fn item(index: u32) {
  if (index >= maskWords()) {
    return;
  }
  let top = maskTop(index);
  var submerged = 0u;
  for (var row = 0; row < min(MASK_ROWS, p.size.y - top.y); row++) {
    let at = top + vec2i(0, row);
    let key = keyOf(textureLoad(surface, at, 0).x);
    let level = load_basins(word(load_labels(indexOf(at)) - LABEL, LEVEL));
    textureStore(filled, at, vec4f(heightOf(max(key, level))));
    if (level > key) {
      submerged |= 1u << u32(row);
      textureStore(routes, at, vec4u(SUBMERGED));
    }
  }
  store_masks(index, submerged);
}
