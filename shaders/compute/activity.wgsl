// The words of src/compute/gpu/activity.ts. A call that skips nothing has the tick 0, and leaves them alone.
#include core/wrap

// The first and the last row in which this thread was stirred, and whether anything will move there next.
var<private> stirred = vec2i(0x7fff, -1);
var<private> moving = false;

// For a cell that has `changed`, and for one that is `restless`: it could change, or change a neighbour, next tick.
fn stir(row: i32, changed: bool, restless: bool) {
  stirred = select(stirred, vec2i(min(stirred.x, row), max(stirred.y, row)), changed | restless);
  moving |= restless;
}

fn tileOf(x: i32, y: i32) -> u32 {
  return u32(y) / TILE_HEIGHT * ((u32(p.size.x) + TILE_WIDTH - 1) / TILE_WIDTH) + u32(x) / TILE_WIDTH;
}

// The rows of a column that must run, and those that are at least out of date in a field's spare. Each pair is a first
// row and the one after the last. A tile that was woken counts as restless now.
fn wakefulRows(x: i32, firstRow: i32, endRow: i32) -> vec4i {
  var rows = select(vec2i(endRow, firstRow), vec2i(firstRow, endRow), p.tick == 0u).xyxy;
  for (var top = firstRow & -TILE_HEIGHT; top < endRow; top += TILE_HEIGHT) {
    let stamp = load_activity(tileOf(x, top));
    let own = vec2i(max(top, firstRow), min(top + TILE_HEIGHT, endRow));
    let wanted = (vec2u(stamp) >= vec2u(p.since, 2u * p.tick - 2u)) | vec2(stamp == 0u);
    rows = select(rows, vec4i(min(rows.xz, own.xx), max(rows.yw, own.yy)).xzyw, wanted.xxyy);
    stir(own.x, false, stamp == 0u);
  }
  return rows;
}

// Stamps every tile within a cell of the stirred rows.
fn publishActivity(x: i32) {
  if ((p.tick == 0u) | (stirred.y < 0)) {
    return;
  }
  let first = clampToGrid(wrapped(vec2i(x, stirred.x) - 1));
  let last = clampToGrid(wrapped(vec2i(x, stirred.y) + 1));
  let stamp = 2u * p.tick + u32(moving);
  // A thread within a tile has only that one to stamp, and one at its side has the next too.
  for (var y = first.y & -TILE_HEIGHT; y <= last.y; y += TILE_HEIGHT) {
    if (load_activity(tileOf(x, y)) < stamp) {
      max_activity(tileOf(x, y), stamp);
    }
    if (first.x / TILE_WIDTH != x / TILE_WIDTH) {
      max_activity(tileOf(first.x, y), stamp);
    }
    if (last.x / TILE_WIDTH != x / TILE_WIDTH) {
      max_activity(tileOf(last.x, y), stamp);
    }
  }
}
