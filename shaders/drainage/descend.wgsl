// Marks the outlets and the saddles, and links every other cell to its lowest neighbour. A cell with no lower
// neighbour is a pit, and takes the next label. `found` gets the pits, whether anything drains, and the passes at most.
#include drainage/saddles

fn item(index: u32) {
  if (index >= maskWords()) {
    return;
  }
  let top = maskTop(index);
  var north = loadRow(top.x, top.y - 1);
  var here = loadRow(top.x, top.y);
  var drains = false;
  var saddles = 0u;
  var passes = 0u;
  for (var row = 0; row < min(MASK_ROWS, p.size.y - top.y); row++) {
    let at = top + vec2i(0, row);
    let south = loadRow(at.x, at.y + 1);
    let a = ahead(here, south);
    let b = behind(here, north);
    let lowest = least(a, b);
    let border = (p.openEdges != 0u) & any((at == vec2i(0)) | (at == p.size - 1));
    let sunken = (here.y <= p.seaLevelM) | (here.y == WALL);
    let outlet = sunken | border | (lowest == VOID_HEIGHT) | (i32(indexOf(at)) == p.sink);
    drains |= outlet;

    let lower = lowerThan(here.y, a, b, at.x);
    let arcs = arcsOf(lower);
    let extra = select(select(arcs & (arcs - 1u), arcs, outlet), 0u, sunken);
    saddles |= u32(extra != 0u) << u32(row);
    passes += countOneBits(extra);
    let steepest = lower & marks(a == vec4f(lowest), b == vec4f(lowest));
    var word = select(indexOf(neighbour(at, firstLeadingBit(steepest) & 7u)), LABEL + OWN, outlet);
    if (!outlet & (lower == 0u)) {
      word = LABEL + 1u + add_found(PITS, 1u);
    }
    store_labels(indexOf(at), word);
    north = here;
    here = south;
  }
  store_saddles(index, saddles);
  add_found(MOST_PASSES, passes);
  if (drains) {
    store_found(DRAINS, 1u);
  }
}
