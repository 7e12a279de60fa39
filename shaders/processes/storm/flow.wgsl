// The equation and the constants are explained in src/processes/storm/flow.ts. A vector holds one block's four faces.
#include domain/cells
#include core/hash
#include core/wrap
#include storm/faces

struct Column {
  bed: i32,
  depth: i32,
  fullness: f32,
  spare: f32,
}

// The cell on one side of each of the four faces.
struct Side {
  bed: vec4i,
  depth: vec4i,
  fullness: vec4f,
  spare: vec4f,
}

fn loadColumn(x: i32, y: i32) -> Column {
  let cell = unpackCell(read_cells(vec2i(x, y)));
  let depth = i32(cell.water >> WATER_SHIFT);
  return Column(
    select(max(cell.ground, p.seaLevel), VOID, cell.ground == VOID),
    depth,
    max(f32(depth) * (16.0 / MAX_WATER), f32(i32(cell.sediment)) * (1.0 / MAX_SEDIMENT)),
    max(OUTFLOW_BUDGET / 8.0 - f32(i32(cell.outflow)) * (FLOW_KEPT / 256.0 / 8.0), 0.0),
  );
}

fn side(a: Column, b: Column, c: Column, d: Column) -> Side {
  return Side(
    vec4i(a.bed, b.bed, c.bed, d.bed),
    vec4i(a.depth, b.depth, c.depth, d.depth),
    vec4f(a.fullness, b.fullness, c.fullness, d.fullness),
    vec4f(a.spare, b.spare, c.spare, d.spare),
  );
}

fn nextFlow(a: Side, b: Side, flow: vec4i, rounding: vec4f) -> vec4i {
  let bedA = select(a.bed, b.bed - p.voidDrop, a.bed == vec4i(VOID));
  let bedB = select(b.bed, a.bed - p.voidDrop, b.bed == vec4i(VOID));
  let drop = vec4f(bedA + a.depth - (bedB + b.depth));
  let wetDepth = max(bedA + a.depth, bedB + b.depth) - max(bedA, bedB);
  let depth = vec4f(max(wetDepth, vec4i(1)));
  let perDepth = 1.0 / depth;
  let depthA = max(vec4f(a.depth), depth);
  let depthB = max(vec4f(b.depth), depth);

  let share = vec4f(flow) * (1.0 / FLOW_UNITS);
  let speed = share * select(depthB, depthA, flow > vec4i(0)) * perDepth * (p.rescale / p.weight);
  let wave = min(max(depth, speed * speed * (ROLL_WAVE_MARGIN / p.gravity)), vec4f(p.waveDepth));
  let response = wave * perDepth;
  let pushed = speed + response * p.gravity * drop;
  let deep = min(depth * (1.0 / p.waveDepth), vec4f(1.0));
  let damping = 1.0 + p.damping * deep * deep;
  let drag = response * p.friction * perDepth * inverseCubeRoot(depth);
  let resistance = damping + sqrt(damping * damping + 4.0 * drag * abs(pushed));

  let forward = pushed > vec4f(0.0);
  let wanted = 2.0 * abs(pushed) * p.weight * depth / (resistance * select(depthB, depthA, forward));
  let budget = FLOW_KEPT * max(select(-share, share, forward), vec4f(0.0)) + select(b.spare, a.spare, forward);
  let spare = (1.0 - select(a.fullness, b.fullness, forward)) / (8.0 * select(b.fullness, a.fullness, forward) + 1e-9);
  let size = vec4i(clamp(min(wanted, spare), vec4f(0.0), budget) * FLOW_UNITS + rounding);
  let open = (wetDepth > vec4i(0)) & (max(a.bed, b.bed) != vec4i(VOID));
  return select(vec4i(0), select(-size, size, forward), open);
}

// A first guess from the float's exponent, then two Newton steps: good to 3e-5, and cheaper than pow.
fn inverseCubeRoot(value: vec4f) -> vec4f {
  var root = bitcast<vec4f>(0x54a21d2a - vec4i(vec4f(bitcast<vec4i>(value)) * (1.0 / 3.0)));
  let third = value * (1.0 / 3.0);
  root *= 4.0 / 3.0 - third * root * root * root;
  root *= 4.0 / 3.0 - third * root * root * root;
  return root;
}

fn column(x: i32, firstRow: i32, endRow: i32) {
  let east = min(wrapped(vec2i(x + 1, 0)).x, p.size.x - 1);
  var nw = loadColumn(x, firstRow);
  var ne = loadColumn(east, firstRow);
  for (var y = firstRow; y < endRow; y++) {
    let at = vec2i(x, y);
    let south = min(y + 1, p.size.y - 1);
    let sw = loadColumn(x, south);
    let se = loadColumn(east, south);
    let flow = vec4i(unpackFaces(read_axisFlow(at).x), unpackFaces(read_diagonalFlow(at).x));
    let open = (wrapped(at + 1) < p.bounds.zw) & vec2(all(at >= p.bounds.xy));
    let inside = vec4(open, vec2(all(open)));
    let next = select(vec4i(0), nextFlow(side(nw, nw, nw, ne), side(ne, sw, se, sw), flow, dither(hash(at, p.seed))), inside);
    textureStore(axisFlow, at, vec4u(packFaces(next.xy)));
    textureStore(diagonalFlow, at, vec4u(packFaces(next.zw)));
    nw = sw;
    ne = se;
  }
}
