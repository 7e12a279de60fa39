// One dab of a brush that works on each cell by itself or with its neighbours.
#include core/noise
#include brushes/falloff
#include brushes/move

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

fn rise(at: vec2i, ground: i32, amount: f32) -> f32 {
  // Near zero the series is the more exact, and it leaves the ground beyond the brush as it is.
  let share = select(1.0 - exp(-amount), amount * (1.0 - amount * (0.5 - amount / 6.0)), amount < 0.02);
  switch (p.tool) {
    case SMOOTH: {
      return share * riseToMean(at, ground);
    }
    case FLATTEN: {
      return share * f32(p.level - ground);
    }
    case ROUGHEN: {
      let bump = u32(BUMP_REACHES * p.reach);
      return amount * fractal(vec2f(at) / f32(bump), 32u - countLeadingZeros(bump), 0.6, 17u);
    }
    default: {
      return select(amount, -amount, p.tool == LOWER);
    }
  }
}

fn cell(at: vec2i) {
  var cell = unpackCell(read_cells(at));
  let amount = p.amount * falloff(at);
  if (p.tool == RAIN) {
    let offered = select(0u, u32(amount + 0.5) << WATER_SHIFT, cell.ground > p.seaLevel);
    let poured = min(offered, MAX_WATER - min(cell.water, MAX_WATER));
    cell.water += poured;
    count_poured(poured);
    count_refused(offered - poured);
  } else {
    moveGround(&cell, at, rise(at, cell.ground, amount));
  }
  replace_cells(at, packCell(cell));
}
