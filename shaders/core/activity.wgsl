// The words of src/gpu/activity.ts. A call that skips nothing has the tick 0, and leaves them alone.
// The first and the last row in which this thread was stirred.
var<private> stirred = vec2i(0x7fff, -1);

fn stir(row: i32, moving: bool) {
  stirred = select(stirred, vec2i(min(stirred.x, row), max(stirred.y, row)), moving);
}

fn tileOf(x: i32, y: i32) -> u32 {
  return u32(y) / TILE_HEIGHT * ((u32(p.size.x) + TILE_WIDTH - 1) / TILE_WIDTH) + u32(x) / TILE_WIDTH;
}

// A band may start within a tile, so a column may lie in two. A tile that was woken counts as stirred now.
fn awake(x: i32, firstRow: i32, endRow: i32) -> bool {
  let ticks = vec2u(load_activity(tileOf(x, firstRow)), load_activity(tileOf(x, endRow - 1)));
  stir(firstRow, ticks.x == 0u);
  return (p.tick == 0u) | any((ticks == vec2u(0u)) | (ticks >= vec2u(p.since)));
}

// Keeps awake every tile within a cell of the stirred rows.
fn publishActivity(x: i32) {
  if ((p.tick == 0u) | (stirred.y < 0)) {
    return;
  }
  let first = clampToGrid(vec2i(x, stirred.x) - 1);
  let last = clampToGrid(vec2i(x, stirred.y) + 1);
  for (var y = first.y & -TILE_HEIGHT; y <= last.y; y += TILE_HEIGHT) {
    store_activity(tileOf(first.x, y), p.tick);
    store_activity(tileOf(last.x, y), p.tick);
  }
}
