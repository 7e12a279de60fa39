// Pours in what flows to a window from outside, and lets out what leaves it. The table is described in rim.ts.
#include core/hash
#include domain/cells

fn cell(at: vec2i) {
  var own = unpackCell(read_cells(at));
  if (own.ground > p.seaLevel) {
    let texel = read_rim(vec2i(at.x - p.corner.x + at.y - p.corner.y, p.side));
    let wanted = min(p.rain * texel.x, MAX_POURED);
    let chance = (f32(hash(at, p.seed) & 255u) + 0.5) / 256.0;
    let offered = u32(wanted) + u32(wanted - floor(wanted) > chance);
    let poured = min(offered, MAX_WATER - min(own.water, MAX_WATER));
    let depth = u32(clamp(i32(texel.z * GROUND_UNITS_PER_M) - own.ground, 0, i32(u32(MAX_WATER) >> WATER_SHIFT)));
    own.water += poured;
    let left = select(0u, own.water - min(depth << WATER_SHIFT, own.water), texel.y > 0.0);
    own.water -= left;
    count_rain(poured);
    count_refused(offered - poured);
    count_waterLeft(left);
    if (left > 0u) {
      count_sedimentLeft(own.sediment);
      own.sediment = 0u;
    }
  }
  replace_cells(at, packCell(own));
}
