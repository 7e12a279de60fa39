// Lists the passes between basins, each as its saddle and the directions of the cells on its two sides.
#include drainage/saddles

fn item(index: u32) {
  if (index >= maskWords()) {
    return;
  }
  let top = maskTop(index);
  for (var rest = load_saddles(index); rest != 0u; rest &= rest - 1u) {
    let at = top + vec2i(0, i32(firstTrailingBit(rest)));
    let here = loadRow(at.x, at.y);
    let lower = lowerThan(here.y, ahead(here, loadRow(at.x, at.y + 1)), behind(here, loadRow(at.x, at.y - 1)), at.x);
    // The cells of an arc are joined lower down already, so any one of them stands for it.
    var arcs = arcsOf(lower);
    let outlet = has(load_labels(indexOf(at)), OWN);
    let first = firstTrailingBit(arcs);
    let near = select(basinOf(load_labels(indexOf(neighbour(at, first)))), 0u, outlet);
    for (arcs &= select(arcs - 1u, arcs, outlet); arcs != 0u; arcs &= arcs - 1u) {
      let k = firstTrailingBit(arcs);
      if (basinOf(load_labels(indexOf(neighbour(at, k)))) != near) {
        store_passes(add_found(LISTED_PASSES, 1u), packed(at) | (first << 26u) | (k << 29u));
      }
    }
  }
}
