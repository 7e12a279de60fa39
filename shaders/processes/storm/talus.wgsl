// Ground steeper than the talus angle slides, as explained in src/processes/storm/talus.ts.

// The product takes 45 bits, so it is split.
fn part(amount: vec4i, share: i32) -> vec4i {
  return (amount >> vec4u(16u)) * share + (((amount & vec4i(0xffff)) * share) >> vec4u(16u));
}

// What the cell loses and gains across four faces, and what to add for the rows' areas. A void neither gives nor takes.
fn slide(own: Cell, side: Side, loose: vec4<bool>, bits: u32) -> vec3i {
  let ground = select(vec4i(VOID), side.ground, loose);
  let giving = vec4i(own.ground) > ground;
  let high = max(ground, vec4i(own.ground));
  let low = min(ground, vec4i(own.ground));
  let sunken = high <= vec4i(p.seaLevel);
  let stableDrop = select(p.stableDrop, p.stableDrop >> vec4u(SEA_FLOOR_SHIFT), sunken);
  let excess = select(max(high - low - stableDrop, vec4i(0)), vec4i(0), low == vec4i(VOID));
  let soil = min(part(excess, p.soilShare), select(side.soil, vec4i(own.soil), giving) >> vec4u(3u));
  let moved = max(soil, select(part(excess, p.rockShare), vec4i(0), sunken));
  return vec3i(dot(moved, vec4i(giving)), dot(moved, vec4i(!giving)), resizing(vec4u(moved), giving, side.trims, bits));
}

// Whether the west, centre and east cells of a row take part: those within the bounds that no mask holds.
fn looseRow(x: i32, y: i32) -> vec3<bool> {
  let xs = x + vec3i(-1, 0, 1);
  var loose = (((xs >= p.bounds.xxx) & (xs < p.bounds.zzz)) | vec3(p.wrap != 0u)) & vec3((y >= p.bounds.y) & (y < p.bounds.w));
  if (p.masked != 0u) {
    loose &= !vec3(pinnedAt(clampToGrid(wrapped(vec2i(x - 1, y)))), pinnedAt(clampToGrid(vec2i(x, y))), pinnedAt(clampToGrid(wrapped(vec2i(x + 1, y)))));
  }
  return loose;
}

// Says whether anything slid, which it may have done and left the cell as it was.
fn talus(cell: ptr<function, Cell>, around: Surroundings, north: vec3<bool>, here: vec3<bool>, south: vec3<bool>) -> bool {
  let bits = hash(around.at, ~p.seed);
  let moved = i32(here.y) * (slide(*cell, around.ahead, vec4(here.z, south.yzx), bits) + slide(*cell, around.behind, vec4(here.x, north.yxz), bits));
  addGround(cell, -moved.x);
  addGround(cell, moved.y + moved.z);
  adjust_groundResized(moved.z);
  return any(moved != vec3i(0));
}
