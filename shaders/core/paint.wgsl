// The texels are described in src/core/paint.ts.
fn paintStride(size: vec2i) -> i32 {
  return (max(size.x, size.y) + MAX_PAINT_SIDE - 1) / MAX_PAINT_SIDE;
}

fn paintAt(texels: texture_2d<f32>, cell: vec2f, size: vec2i) -> vec4f {
  let last = vec2i(textureDimensions(texels)) - 1;
  let at = clamp((cell + 0.5) / f32(paintStride(size)) - 0.5, vec2f(0.0), vec2f(last));
  let near = vec2i(at);
  let far = min(near + 1, last);
  let t = at - vec2f(near);
  let north = mix(textureLoad(texels, near, 0), textureLoad(texels, vec2i(far.x, near.y), 0), t.x);
  let south = mix(textureLoad(texels, vec2i(near.x, far.y), 0), textureLoad(texels, far, 0), t.x);
  return mix(north, south, t.y);
}
