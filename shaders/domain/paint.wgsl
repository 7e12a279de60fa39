// The texels are described in src/domain/paint.ts.
fn paintStride(size: vec2i) -> i32 {
  return (max(size.x, size.y) + MAX_PAINT_SIDE - 1) / MAX_PAINT_SIDE;
}

// Where the texel lies that a cell has to itself, or less than 0.
fn ownTexelOf(texels: Texels, cell: vec2i, size: vec2i) -> vec2i {
  let coarse = (size - 1) / paintStride(size) + 1;
  if (rowsOf(texels) <= coarse.y) {
    return vec2i(-1);
  }
  let tiles = (size - 1) / PAINT_TILE + 1;
  let entry = coarse.x * coarse.y + cell.y / PAINT_TILE * tiles.x + cell.x / PAINT_TILE;
  let number = i32(texelIn(texels, vec2i(entry % coarse.x, entry / coarse.x)).x);
  let own = coarse.x * coarse.y + tiles.x * tiles.y + ((number - 1) * PAINT_TILE + cell.y % PAINT_TILE) * PAINT_TILE + cell.x % PAINT_TILE;
  return select(vec2i(-1), vec2i(own % coarse.x, own / coarse.x), number > 0);
}

// The texel that a cell lies in.
fn paintIn(texels: Texels, cell: vec2i, size: vec2i) -> vec4f {
  let own = ownTexelOf(texels, cell, size);
  return texelIn(texels, select(cell / paintStride(size), own, own.x >= 0));
}

fn paintAt(texels: Texels, cell: vec2f, size: vec2i) -> vec4f {
  let coarse = coarsePaintAt(texels, cell, size);
  let own = ownTexelOf(texels, clamp(vec2i(cell + 0.5), vec2i(0), size - 1), size);
  if (own.x < 0) {
    return coarse;
  }
  return vec4f(texelIn(texels, own).xyz, coarse.w);
}

fn coarsePaintAt(texels: Texels, cell: vec2f, size: vec2i) -> vec4f {
  let last = (size - 1) / paintStride(size);
  let at = clamp((cell + 0.5) / f32(paintStride(size)) - 0.5, vec2f(0.0), vec2f(last));
  let near = vec2i(at);
  let far = min(near + 1, last);
  let t = at - vec2f(near);
  let north = mix(texelIn(texels, near), texelIn(texels, vec2i(far.x, near.y)), t.x);
  let south = mix(texelIn(texels, vec2i(near.x, far.y)), texelIn(texels, far), t.x);
  return mix(north, south, t.y);
}
