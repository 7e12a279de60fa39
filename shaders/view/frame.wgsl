// The members of Frame are described in src/view/frame.ts.
#include core/cells

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var cells: texture_2d<u32>;

// The texels that a dispatch fills, and for a bake, the first cell of the layer and the cells to a texel.
struct Area {
  first: vec2i,
  end: vec2i,
  origin: vec2i,
  stride: i32,
}

fn cellAt(at: vec2i) -> Cell {
  return unpackCell(textureLoad(cells, clamp(at, vec2i(0), frame.size - 1), 0));
}

// z of whatever is on top: ground, water or the sea.
fn topOf(cell: Cell) -> f32 {
  let top = f32(max(cell.ground, frame.seaLevel) + i32(cell.water >> WATER_SHIFT)) * frame.zPerUnit;
  return select(top, frame.zRange.x, cell.ground == VOID);
}

fn smoothTop(at: vec2f) -> f32 {
  let base = vec2i(floor(at));
  let t = fract(at);
  let north = mix(topOf(cellAt(base)), topOf(cellAt(base + vec2i(1, 0))), t.x);
  let south = mix(topOf(cellAt(base + vec2i(0, 1))), topOf(cellAt(base + vec2i(1, 1))), t.x);
  return mix(north, south, t.y);
}

// A colour as a picker shows it, in the squared space that light is added in.
fn rgb(red: f32, green: f32, blue: f32) -> vec3f {
  let value = vec3f(red, green, blue) / 255.0;
  return value * value;
}
