// The members of Frame are described in src/render/frame.ts.
#include domain/cells

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var cells: texture_2d<u32>;
@group(0) @binding(2) var cellsRest: texture_2d<u32>;
@group(1) @binding(0) var lakeDepths: texture_2d<f32>;
@group(1) @binding(10) var ice: texture_2d<u32>;

// The texels that a dispatch fills; the first cell of their layer, and how many it holds; the cells to a texel.
struct Area {
  first: vec2i,
  end: vec2i,
  origin: vec2i,
  span: vec2i,
  stride: i32,
}

fn lakeDepthAt(at: vec2i) -> f32 {
  return textureLoad(lakeDepths, min(at, vec2i(textureDimensions(lakeDepths)) - 1), 0).x;
}

// In ground units. A map that has had none has a texture of one texel.
fn iceAt(at: vec2i) -> i32 {
  return select(i32(textureLoad(ice, min(at, vec2i(textureDimensions(ice)) - 1), 0).x), 0, frame.before > 0.0);
}

// A place up to a map's width beyond a joined side lies on the other.
fn wrapped(place: vec2i) -> vec2i {
  let turns = i32(place.x < 0) - i32(place.x >= frame.size.x);
  return vec2i(place.x + turns * i32(frame.wraps) * frame.size.x, place.y);
}

// With ice as ground, and the drainage's lakes as water where they are shown. They fade out in the shoals, which hides mere puddles.
fn cellAt(place: vec2i) -> Cell {
  let at = clamp(wrapped(place), vec2i(0), frame.size - 1);
  var words = textureLoad(cells, at, 0);
  if (frame.halved > 0.0) { words = vec4u(words.xy, textureLoad(cellsRest, at, 0).xy); }
  var cell = unpackCell(words);
  if (frame.lakes > 0.0) {
    let depthM = clamp(lakeDepthAt(at) - frame.shoalM, 0.0, MAX_WATER / WATER_UNITS_PER_M);
    cell.water = max(cell.water, u32(depthM * WATER_UNITS_PER_M));
  }
  let frozen = iceAt(at);
  if (frozen > 0 && cell.ground != VOID) {
    cell.ground += frozen;
    cell.water -= min(cell.water >> WATER_SHIFT, u32(frozen)) << WATER_SHIFT;
  }
  return cell;
}

// z of whatever is on top: ground, water or the sea.
fn topOf(cell: Cell) -> f32 {
  let top = f32(max(cell.ground, frame.seaLevel) + i32(cell.water >> WATER_SHIFT)) * frame.zPerUnit;
  return select(top, frame.zRange.x, cell.ground == VOID);
}

// On the triangles of the finest mesh.
fn meshTop(at: vec2f) -> f32 {
  let base = vec2i(floor(at));
  let t = fract(at);
  let corner = topOf(cellAt(base + select(vec2i(0, 1), vec2i(1, 0), t.x > t.y)));
  return corner + (topOf(cellAt(base)) - corner) * (1.0 - max(t.x, t.y)) + (topOf(cellAt(base + 1)) - corner) * min(t.x, t.y);
}

// A colour as a picker shows it, in the squared space that light is added in.
fn rgb(red: f32, green: f32, blue: f32) -> vec3f {
  let value = vec3f(red, green, blue) / 255.0;
  return value * value;
}
