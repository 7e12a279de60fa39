// How fast deep water is drawn down, and how many sub-steps it needs, as explained in src/processes/storm/drawdown.ts.
#include domain/cells
#include core/wrap
#include storm/faces

const NEIGHBOURS = array(
  vec2i(1, 0), vec2i(0, 1), vec2i(1, 1), vec2i(-1, 1), vec2i(-1, 0), vec2i(0, -1), vec2i(-1, -1), vec2i(1, -1),
);

// The face lies in the block whose north-west corner is the north-west of the two cells.
fn flowTowards(at: vec2i, k: u32) -> i32 {
  let block = wrapped(at + min(NEIGHBOURS[k], vec2i(0)));
  let faces = unpackFaces(select(read_axisFlow(block).x, read_diagonalFlow(block).x, (k & 2u) != 0u));
  return select(1, -1, k >= 4u) * faces[k & 1u];
}

fn cell(at: vec2i) {
  let own = unpackCell(read_cells(at));
  let depth = i32(own.water >> WATER_SHIFT);
  if (f32(depth) <= p.waveDepth) {
    return;
  }
  let bed = max(own.ground, p.seaLevel);
  var lost = 0.0;
  var falling = 0.0;
  var speed = 0.0;
  for (var k = 0u; k < 8u; k++) {
    let place = wrapped(at + NEIGHBOURS[k]);
    if (any(place < p.bounds.xy) || any(place >= p.bounds.zw)) {
      continue;
    }
    let other = unpackCell(read_cells(place));
    let otherDepth = i32(other.water >> WATER_SHIFT);
    let units = flowTowards(at, k);
    let share = f32(units) * p.substeps * (1.0 / FLOW_UNITS);
    lost += share * f32(select(otherDepth, depth, units > 0));
    speed += max(share, 0.0);
    if (units == 0 && (k & 2u) == 0u) {
      let beside = select(max(other.ground, p.seaLevel) + otherDepth, bed, other.ground == VOID);
      let wall = f32(max(bed + depth - max(beside, bed), 0));
      let wave = sqrt(p.gravity[k & 1u] * wall);
      falling += RITTER * wall * wave;
      speed += wave * wall / f32(depth);
    }
  }
  let stored = saturate(4.0 - 8.0 * speed / sqrt(p.gravity.x * f32(depth)));
  count_drawdown(u32(min((stored * max(lost, 0.0) + falling) * (1.0 / DRAWDOWN_UNIT), 0x1p22f) + 0.5));
  let need = clamp(min(sqrt(f32(depth) / p.waveDepth), speed / CALM_CELLS), 1.0, MAX_SUBSTEPS);
  let weight = min(64.0 * (need - 1.0) * speed * speed, MAX_WEIGHT / need);
  count_weight(u32(weight + 0.5));
  count_weightedNeed(u32(weight * need + 0.5));
}
