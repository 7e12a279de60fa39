// One dab of a brush: a soft-edged capsule along the path that the pointer took since the last dab.
#include core/cells

// Summed in integers, shifted so that eighteen differences cannot overflow.
fn riseToMean(at: vec2i, own: i32) -> f32 {
  var sum = 0;
  for (var k = 0; k < 18; k++) {
    let offset = (vec2i(k % 3, (k / 3) % 3) - 1) * select(p.reach, 1, k < 9);
    let ground = unpackCell(read_cells(clampToGrid(at + offset))).ground;
    sum += select((ground - own) >> 5u, 0, ground == VOID);
  }
  return f32(sum) * (32.0 / 18.0);
}

fn cell(at: vec2i) {
  var cell = unpackCell(read_cells(at));
  let offset = (vec2f(at - p.start) - p.startOffset) * p.radiiPerCell;
  let away = offset - saturate(dot(offset, p.path) / (dot(p.path, p.path) + 1e-12)) * p.path;
  let inside = max(1.0 - dot(away, away), 0.0);
  let amount = p.amount * inside * inside;
  if (p.tool == RAIN) {
    let offered = select(0u, u32(amount + 0.5) << WATER_SHIFT, cell.ground > p.seaLevel);
    let poured = min(offered, MAX_WATER - min(cell.water, MAX_WATER));
    cell.water += poured;
    count_poured(poured);
    count_refused(offered - poured);
  } else if (cell.ground != VOID) {
    var scale = select(1.0, -1.0, p.tool == LOWER);
    if (p.tool == SMOOTH) {
      scale = riseToMean(at, cell.ground);
    }
    let change = clamp(cell.ground + i32(floor(amount * scale + 0.5)), -MAX_GROUND, MAX_GROUND) - cell.ground;
    cell.ground += change;
    count_raised(u32(max(change, 0)));
    count_lowered(u32(max(-change, 0)));
  }
  replace_cells(at, packCell(cell));
}
