// Ground steeper than the talus angle slides, as explained in src/storm/talus.ts.
#include core/cells
#include core/mask

// Ground and soil of the west, centre and east cells. Beyond the grid and under a mask is void, which neither
// gives nor takes.
struct Row {
  ground: vec3i,
  soil: vec3i,
}

fn loadSlope(at: vec2i) -> vec2i {
  let cell = unpackCell(read_cells(clampToGrid(at)));
  if (p.masked != 0u && pinnedAt(clampToGrid(at))) {
    return vec2i(VOID, 0);
  }
  return vec2i(select(VOID, cell.ground, onGrid(at)), cell.soil);
}

fn loadRow(x: i32, y: i32) -> Row {
  let west = loadSlope(vec2i(x - 1, y));
  let centre = loadSlope(vec2i(x, y));
  let east = loadSlope(vec2i(x + 1, y));
  return Row(vec3i(west.x, centre.x, east.x), vec3i(west.y, centre.y, east.y));
}

// The product takes 45 bits, so it is split.
fn part(amount: vec4i, share: i32) -> vec4i {
  return (amount >> vec4u(16u)) * share + (((amount & vec4i(0xffff)) * share) >> vec4u(16u));
}

// What the cell loses and gains across four faces.
fn slide(own: Cell, ground: vec4i, soil: vec4i) -> vec2i {
  let giving = vec4i(own.ground) > ground;
  let high = max(ground, vec4i(own.ground));
  let low = min(ground, vec4i(own.ground));
  let sunken = high <= vec4i(p.seaLevel);
  let stableDrop = select(p.stableDrop, p.stableDrop >> vec4u(SEA_FLOOR_SHIFT), sunken);
  let excess = select(max(high - low - stableDrop, vec4i(0)), vec4i(0), low == vec4i(VOID));
  let loose = min(part(excess, p.soilShare), select(soil, vec4i(own.soil), giving) >> vec4u(3u));
  let moved = max(loose, select(part(excess, p.rockShare), vec4i(0), sunken));
  return vec2i(dot(moved, vec4i(giving)), dot(moved, vec4i(!giving)));
}

fn column(x: i32, firstRow: i32, endRow: i32) {
  var north = loadRow(x, firstRow - 1);
  var here = loadRow(x, firstRow);
  for (var y = firstRow; y < endRow; y++) {
    let south = loadRow(x, y + 1);
    var cell = unpackCell(read_cells(vec2i(x, y)));
    let moved = i32(here.ground.y != VOID) * (slide(cell, vec4i(here.ground.z, south.ground.yzx), vec4i(here.soil.z, south.soil.yzx))
      + slide(cell, vec4i(here.ground.x, north.ground.yxz), vec4i(here.soil.x, north.soil.yxz)));
    addGround(&cell, -moved.x);
    addGround(&cell, moved.y);
    replace_cells(vec2i(x, y), packCell(cell));
    north = here;
    here = south;
  }
}
