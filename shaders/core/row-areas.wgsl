// The areas of the rows, as explained in src/core/row-areas.ts. Where they are all alike, none of this costs anything.
#include core/portion

#if ROW_AREAS
var<private> countedArea = 1.0;

// What is counted from now on lies in this row.
fn countInRow(y: i32) {
  countedArea = bitcast<f32>(rowAreas[y].x);
}

// To the north and to the south.
fn trimsAt(y: i32) -> vec2u {
  return rowAreas[y].yz;
}

fn stretchAt(y: i32) -> u32 {
  return rowAreas[y].w;
}

// What to add to a cell that has lost or gained these depths in full, to allow for its own larger area.
fn resizing(moved: vec4u, leaving: vec4<bool>, trims: vec4u, bits: u32) -> i32 {
  let trimmed = vec4i(portion(moved, trims, vec4u(bits)));
  return dot(select(-trimmed, trimmed, leaving), vec4i(1));
}
#else
fn countInRow(y: i32) {}

fn trimsAt(y: i32) -> vec2u {
  return vec2u(0u);
}

fn stretchAt(y: i32) -> u32 {
  return 65536u;
}

fn resizing(moved: vec4u, leaving: vec4<bool>, trims: vec4u, bits: u32) -> i32 {
  return 0;
}
#endif
