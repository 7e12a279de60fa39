// The texels are described in src/domain/paint.ts.
fn paintStride(size: vec2i) -> i32 {
  return (max(size.x, size.y) + MAX_PAINT_SIDE - 1) / MAX_PAINT_SIDE;
}

fn paintAt(texels: Texels, cell: vec2f, size: vec2i) -> vec4f {
  let last = (size - 1) / paintStride(size);
  let at = clamp((cell + 0.5) / f32(paintStride(size)) - 0.5, vec2f(0.0), vec2f(last));
  let near = vec2i(at);
  let far = min(near + 1, last);
  let t = at - vec2f(near);
  let north = mix(texelIn(texels, near), texelIn(texels, vec2i(far.x, near.y)), t.x);
  let south = mix(texelIn(texels, vec2i(near.x, far.y)), texelIn(texels, far), t.x);
  return mix(north, south, t.y);
}
