// Weathering and sliding debris, as explained in src/processes/rockfall/slide.ts.
#include core/hash
#include domain/cells
#include domain/mask
#include drainage/routes

fn isFree(at: vec2i) -> bool {
  return p.masked == 0u || !pinnedAt(at);
}

fn cell(at: vec2i) {
  var cell = unpackCell(read_cells(at));
  var left = read_debris(at).x;
  if (cell.ground != VOID && isFree(at)) {
    let own = min(left, u32(cell.soil));
    let bits = hash(at, p.seed);
    var lost = 0u;
    var gained = 0u;
    var resized = 0;
    var steepest = 0.0;
    for (var side = 0; side < 2; side++) {
      let standing = read_faces(vec2i(2 + side, at.y));
      var moved = vec4u(0u);
      var giving = vec4(false);
      for (var k = 0; k < 4; k++) {
        let beside = across(at, u32(4 * side + k));
        let other = unpackCell(read_cells(beside));
        if (other.ground == VOID || !isFree(beside)) {
          continue;
        }
        let drop = u32(max(cell.ground, other.ground)) - u32(min(cell.ground, other.ground));
        giving[k] = cell.ground > other.ground;
        let loose = select(min(read_debris(beside).x, u32(other.soil)), own, giving[k]);
        moved[k] = min(drop - min(drop, standing[k]), loose) >> 3u;
        steepest = max(steepest, f32(giving[k]) * f32(drop) / (f32(standing[k]) + 1.0));
      }
      lost += dot(moved, vec4u(giving));
      gained += dot(moved, vec4u(!giving));
      resized += resizing(moved, giving, read_faces(vec2i(4 + side, at.y)), bits);
    }
    let change = i32(gained) - i32(lost) + resized;
    let exposed = f32(cell.ground > p.seaLevel) * smoothstep(1.0, CLIFF, steepest);
    let shielding = f32(own) / (SHIELD_M * GROUND_UNITS_PER_M);
    let weathered = i32(floor(min(p.weathering * exposed * exp2(-read_hardness(at).x - min(shielding, 60.0)), MAX_SOIL) + dither(bits).x));
    cell.ground += change;
    cell.soil = clamp(cell.soil + change + weathered, 0, MAX_SOIL);
    left = u32(clamp(i32(own) + change + weathered, 0, MAX_SOIL));
    count_fallen(lost);
    adjust_resized(resized);
  }
  replace_cells(at, packCell(cell));
  replace_debris(at, vec4u(left));
}
