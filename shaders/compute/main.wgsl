// The entry point of every pass. It runs over the rectangle from p.first up to p.end, on a grid of p.size.
#if COUNTERS
#include compute/counters
#include core/row-areas
#endif
#if SKIPS
#include compute/activity
#endif

@compute @workgroup_size(THREADS_X, THREADS_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = p.first + vec2i(id.xy) * vec2i(1, ROWS_PER_THREAD);
  if (any(at >= p.end)) {
    return;
  }
  let endRow = min(at.y + ROWS_PER_THREAD, p.end.y);
#if SKIPS
  let rows = wakefulRows(at.x, at.y, endRow);
  if (rows.x < rows.y) {
    column(at.x, rows.x, rows.y);
  }
#if REPLACES
  if (any(rows.zw != rows.xy)) {
    for (var y = rows.z; y < rows.w; y++) {
      if ((y < rows.x) | (y >= rows.y)) {
        keep(vec2i(at.x, y));
      }
    }
  }
#endif
  publishActivity(at.x);
#elif COLUMNS
  column(at.x, at.y, endRow);
#elif LIST
  item(u32(at.y * LIST_WIDTH + at.x));
#else
  for (var y = at.y; y < endRow; y++) {
    rowBegins(y);
    cell(vec2i(at.x, y));
  }
#endif
#if COUNTERS
  publishCounts((id.x + id.y * THREADS_X) % COUNTER_STRIPES);
#endif
}

fn rowBegins(y: i32) {
#if COUNTERS
  countInRow(y);
#endif
}

fn onGrid(at: vec2i) -> bool {
  return all(vec2u(at) < vec2u(p.size));
}

fn clampToGrid(at: vec2i) -> vec2i {
  return clamp(at, vec2i(0), p.size - 1);
}
