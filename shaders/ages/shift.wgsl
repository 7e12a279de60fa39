// Uplift, creep and talus, as explained in src/ages/shift.ts.
#include core/cells
#include core/mask
#include drainage/routes

// Beyond the map. Like a void it neither gives nor takes, but it makes no outlet.
const OUTSIDE = VOID + 1;

struct Row {
  ground: vec3i,
  soil: vec3i,
}

fn loadSlope(place: vec2i) -> vec2i {
  let at = wrapped(place);
  let cell = unpackCell(read_cells(clampToGrid(at)));
  return vec2i(select(OUTSIDE, cell.ground, onGrid(at)), cell.soil);
}

fn loadRow(x: i32, y: i32) -> Row {
  let west = loadSlope(vec2i(x - 1, y));
  let centre = loadSlope(vec2i(x, y));
  let east = loadSlope(vec2i(x + 1, y));
  return Row(vec3i(west.x, centre.x, east.x), vec3i(west.y, centre.y, east.y));
}

// The product takes 45 bits, so it is split.
fn part(amount: vec4i, share: vec4i) -> vec4i {
  return (amount >> vec4u(16u)) * share + (((amount & vec4i(0xffff)) * share) >> vec4u(16u));
}

// What the cell loses and gains across four faces, and how its soil changes.
fn slide(own: Cell, ground: vec4i, soil: vec4i, perM: vec4f) -> vec3i {
  let giving = vec4i(own.ground) > ground;
  let high = max(ground, vec4i(own.ground));
  let low = min(ground, vec4i(own.ground));
  let drop = select(max(high - max(low, vec4i(p.seaLevel)), vec4i(0)), vec4i(0), low <= vec4i(OUTSIDE));
  let share = vec4i(min(p.creep * (perM * perM), vec4f(MAX_SHARE)));
  let excess = max(drop - vec4i(min(p.talus / perM, vec4f(MAX_DROP))), vec4i(0));
  let deposit = max(select(soil, vec4i(own.soil), giving) - p.soil, vec4i(0));
  let loose = min(part(drop, vec4i(p.spread) >> vec4u(0u, 1u, 0u, 1u)), deposit >> vec4u(3u));
  let moved = max(max(part(drop, share), excess >> vec4u(3u)), loose);
  return vec3i(dot(moved, vec4i(giving)), dot(moved, vec4i(!giving)), dot(loose, select(vec4i(1), vec4i(-1), giving)));
}

fn column(x: i32, firstRow: i32, endRow: i32) {
  var north = loadRow(x, firstRow - 1);
  var here = loadRow(x, firstRow);
  var rowAbove = read_rows(vec2i(0, max(firstRow - 1, 0)));
  for (var y = firstRow; y < endRow; y++) {
    let at = vec2i(x, y);
    let south = loadRow(x, y + 1);
    let row = read_rows(vec2i(0, y));
    var cell = unpackCell(read_cells(at));
    let ahead = vec4i(here.ground.z, south.ground.zyx);
    let behind = vec4i(here.ground.x, north.ground);
    let moved = slide(cell, ahead, vec4i(here.soil.z, south.soil.zyx), row.xzyz)
      + slide(cell, behind, vec4i(here.soil.x, north.soil), vec4f(row.x, rowAbove.zyz));
    let border = (p.openEdges != 0u) & any((at == vec2i(0)) | (at == p.size - 1));
    let outlet = (cell.ground <= p.seaLevel) | border | any(min(ahead, behind) == vec4i(VOID));

    let kept = select(moved.y, 0, outlet);
    let settled = cell.ground - moved.x + kept;
    let uplift = i32(floor(p.uplift * paintAt(paint, vec2f(at), p.size).x));
    var risen = select(clamp(uplift, -MAX_GROUND - settled, MAX_GROUND - settled), 0, outlet);
    if (p.masked != 0u && pinnedAt(at)) {
      risen = cell.ground - settled;
    }
    cell.ground = settled + risen;
    cell.soil = clamp(cell.soil + select(moved.z, min(moved.z, 0), outlet), 0, MAX_SOIL);
    count_left(u32(moved.y - kept));
    count_uplifted(u32(max(risen, 0)));
    count_subsided(u32(max(-risen, 0)));
    replace_cells(at, packCell(cell));
    north = here;
    here = south;
    rowAbove = row;
  }
}
