// Runs the selected stages on each cell. A thread walks down a column and keeps the rows that it has loaded, so a
// cell costs three loads of cells where a plain 3×3 stencil costs nine.
#include domain/mask
#include core/wrap
#include storm/stage
#include storm/carry-sediment
#include storm/erode
#if TALUS
#include storm/talus
#endif
#include storm/carry-water
#include storm/rain
#include storm/evaporate
#include storm/outflow

struct Row {
  west: vec4u,
  centre: vec4u,
  east: vec4u,
}

fn loadRow(columns: vec3i, y: i32) -> Row {
  return Row(read_cells(vec2i(columns.x, y)), read_cells(vec2i(columns.y, y)), read_cells(vec2i(columns.z, y)));
}

fn loadAxes(x: i32, y: i32) -> vec2i {
  return unpackFaces(select(read_axisFlow(max(vec2i(x, y), vec2i(0))).x, 0u, (x | y) < 0));
}

fn loadDiagonals(x: i32, y: i32) -> vec2i {
  return unpackFaces(select(read_diagonalFlow(max(vec2i(x, y), vec2i(0))).x, 0u, (x | y) < 0));
}

fn side(a: vec4u, b: vec4u, c: vec4u, d: vec4u, flow: vec4i, trim: u32) -> Side {
  return Side(
    bitcast<vec4i>(vec4u(a.x, b.x, c.x, d.x)),
    vec4u(a.y, b.y, c.y, d.y),
    vec4u(a.z, b.z, c.z, d.z),
    vec4i(vec4u(a.w, b.w, c.w, d.w) & vec4u(MAX_SOIL)),
    flow,
    vec4u(0u, vec3u(trim)),
  );
}

fn column(x: i32, firstRow: i32, endRow: i32) {
  let west = wrapped(vec2i(x - 1, 0)).x;
  let columns = vec3i(max(west, 0), x, min(wrapped(vec2i(x + 1, 0)).x, p.size.x - 1));
  var north = loadRow(columns, max(firstRow - 1, 0));
  var here = loadRow(columns, firstRow);
  // The flows into the cell from the north, north-west and north-east.
  var fromAbove = vec3i(
    loadAxes(x, firstRow - 1).y,
    loadDiagonals(west, firstRow - 1).x,
    loadDiagonals(x, firstRow - 1).y,
  );
#if TALUS
  var looseNorth = looseRow(x, firstRow - 1);
  var looseHere = looseRow(x, firstRow);
#endif
  for (var y = firstRow; y < endRow; y++) {
    let at = vec2i(x, y);
    countInRow(y);
    let south = loadRow(columns, min(y + 1, p.size.y - 1));
    let axes = loadAxes(x, y);
    let diagonals = loadDiagonals(x, y);
    let westDiagonals = loadDiagonals(west, y);
    var painted = vec2f(1.0, RAINFALL_STEPS);
    var freedom = 1.0;
    if (p.masked != 0u) {
      freedom = freedomAt(at);
    }
    if (p.painted != 0u) {
      let texel = paintIn(paint, at, p.size);
      painted = vec2f(exp2(-texel.y), texel.z * RAINFALL_STEPS);
    }
    let around = Surroundings(
      at,
      any(at.xyxy == p.outlets),
      painted,
      freedom,
      side(here.east, south.centre, south.east, south.west, vec4i(axes, diagonals.x, westDiagonals.y), trimsAt(y).y),
      side(here.west, north.centre, north.west, north.east, -vec4i(loadAxes(west, y).x, fromAbove), trimsAt(y).x),
    );

    var cell = unpackCell(here.centre);
#if CARRY_SEDIMENT
    carrySediment(&cell, around);
#endif
#if ERODE
    erode(&cell, around);
#endif
#if TALUS
    let looseSouth = looseRow(x, y + 1);
    stir(y, talus(&cell, around, looseNorth, looseHere, looseSouth), false);
    looseNorth = looseHere;
    looseHere = looseSouth;
#endif
#if CARRY_WATER
    carryWater(&cell, around);
#endif
#if RAIN
    rain(&cell, around);
#endif
#if EVAPORATE
    evaporate(&cell);
#endif
#if OUTFLOW
    outflow(&cell, around);
#endif
    let texel = packCell(cell);
    replace_cells(at, texel);
    let rainedOn = (p.raining != 0u) & (cell.ground > p.seaLevel) & (painted.y > 0.0);
    stir(y, any(texel != here.centre), rainedOn | ((cell.water | cell.sediment | cell.outflow) != 0u));

    north = here;
    here = south;
    fromAbove = vec3i(axes.y, westDiagonals.x, diagonals.y);
  }
}
