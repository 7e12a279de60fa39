// Water passes from basin to basin only at a saddle: a cell whose lower neighbours form separate arcs around it, or an
// outlet. `saddles` has a bit for each. An item is one word of it: a run of rows in one column.
#include drainage/window

fn readHeight(at: vec2i) -> f32 {
  let height = read_surface(at).x;
  return select(height, WALL, (height == VOID_HEIGHT) & (p.onlyOutlet >= 0));
}

fn maskWords() -> u32 {
  return u32(p.size.x * ((p.size.y + MASK_ROWS - 1) / MASK_ROWS));
}

fn maskTop(index: u32) -> vec2i {
  return cellOf(index) * vec2i(1, MASK_ROWS);
}

// Among equals only an earlier cell counts as lower, so flats form no cycle.
fn lowerThan(height: f32, a: vec4f, b: vec4f, x: i32) -> u32 {
  let earlier = 0xe0u | select(0u, 0x10u, x > 0) | select(0u, 1u, x == p.size.x - 1);
  return marks(a < vec4f(height), b < vec4f(height)) | (earlier & marks(a == vec4f(height), b == vec4f(height)));
}

// The first neighbour of each arc. Two side neighbours touch each other across the corner between them.
fn arcsOf(lower: u32) -> u32 {
  let joined = lower | (0xaau & (lower << 1u) & ((lower >> 1u) | (lower << 7u)));
  return select(joined & ~((joined << 1u) | (joined >> 7u)), 1u, joined == 0xffu);
}
