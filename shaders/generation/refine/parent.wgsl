// Where a cell lies in its world and on its parent, as in src/generation/refine/level.ts.
struct InWorld {
  cell: vec2i,
  // On the parent's world, and what to take off that for its window. That is done last, so every window rounds alike.
  onParent: vec2f,
  parentCorner: vec2f,
}

fn inWorld(at: vec2i) -> InWorld {
  var cell = at + p.corner;
  var turns = 0;
  if (p.period.x > 0) {
    turns = (cell.x + 64 * p.period.x) / p.period.x - 64;
    cell.x -= turns * p.period.x;
  }
  let corner = p.parentCorner - vec2i(turns * p.period.y, 0);
  return InWorld(cell, (vec2f(cell) + 0.5 + p.phase) * p.ratio - 0.5, vec2f(corner));
}
