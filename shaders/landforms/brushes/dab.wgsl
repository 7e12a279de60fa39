// One dab of a brush that works on each cell by itself or with its neighbours.
#include core/noise
#include core/wrap
#include brushes/falloff
#include brushes/move

// Divided by 32, so that 36 of them cannot overflow.
fn riseTo(at: vec2i, own: i32) -> i32 {
  let x = select(at.x, (at.x % p.size.x + p.size.x) % p.size.x, p.wrap != 0u);
  let ground = unpackCell(read_cells(clampToGrid(vec2i(x, at.y)))).ground;
  return select((ground - own) / 32, 0, ground == VOID);
}

fn riseToMean(at: vec2i, own: i32) -> f32 {
  var sum = 0;
  var spiral = vec2i(SPIRAL_START * p.reach, 0);
  for (var k = 0; k < 4 + SPIRAL_PAIRS; k++) {
    var offset = vec2i(min(2 - k, 1), min(k, 1));
    if (k >= 4) {
      offset = (spiral + 128) >> vec2u(8u);
      spiral = (spiral * SPIRAL_COS + vec2i(-spiral.y, spiral.x) * SPIRAL_SIN) >> vec2u(8u);
    }
    sum += riseTo(at + offset, own) + riseTo(at - offset, own);
  }
  return f32(sum) * (16.0 / (4.0 + SPIRAL_PAIRS));
}

fn rise(at: vec2i, ground: i32, amount: f32) -> f32 {
  switch (p.tool) {
    case SMOOTH: {
      return amount * riseToMean(at, ground);
    }
    case FLATTEN: {
      // Near zero the series is the more exact, and it leaves the ground beyond the brush as it is.
      let share = select(1.0 - exp(-amount), amount * (1.0 - amount * (0.5 - amount / 6.0)), amount < 0.02);
      return share * f32(p.level - ground);
    }
    case ROUGHEN: {
      let bump = u32(BUMP_REACHES * (p.reach + 1));
      let octaves = 31u - countLeadingZeros(bump);
      var bumps = fractal(vec2f(at) / f32(bump), octaves, 0.5, 17u);
      if (seamBlend(at.x) > 0.0) {
        bumps = mix(bumps, fractal(vec2f(at - vec2i(p.size.x, 0)) / f32(bump), octaves, 0.5, 17u), seamBlend(at.x));
      }
      return amount * bumps;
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
    moveGround(&cell, rise(at, cell.ground, amount * freedomAt(at)));
  }
  replace_cells(at, packCell(cell));
}
