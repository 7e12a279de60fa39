// Reads a coarser grid of the same ground at a cell.
fn placeOn(size: vec2i, at: vec2f) -> vec2f {
  return (at + 0.5) * vec2f(size) / vec2f(p.size) - 0.5;
}

fn texelOf(texels: Texels, size: vec2i, at: vec2i) -> vec4f {
  let span = size.x * i32(p.wrap);
  let x = at.x + select(select(0, -span, at.x >= size.x), span, at.x < 0);
  return texelIn(texels, clamp(vec2i(x, at.y), vec2i(0), size - 1));
}

fn linear(texels: Texels, size: vec2i, at: vec2f) -> vec4f {
  let near = vec2i(floor(at));
  let t = at - floor(at);
  let north = mix(texelOf(texels, size, near), texelOf(texels, size, near + vec2i(1, 0)), t.x);
  return mix(north, mix(texelOf(texels, size, near + vec2i(0, 1)), texelOf(texels, size, near + 1), t.x), t.y);
}

fn weights(t: f32, sharp: bool) -> vec4f {
  let s = 1.0 - t;
  let through = vec4f(-0.5 * t * s * s, 1.0 + t * t * (1.5 * t - 2.5), 1.0 + s * s * (1.5 * s - 2.5), -0.5 * s * t * t);
  return select(vec4f(s * s * s / 6.0, 2.0 / 3.0 + t * t * (0.5 * t - 1.0), 2.0 / 3.0 + s * s * (0.5 * s - 1.0), t * t * t / 6.0), through, sharp);
}

fn cubicRow(texels: Texels, size: vec2i, at: vec2i, across: vec4f, least: vec4f) -> vec4f {
  return across.x * max(texelOf(texels, size, at - vec2i(1, 0)), least) + across.y * max(texelOf(texels, size, at), least)
    + across.z * max(texelOf(texels, size, at + vec2i(1, 0)), least) + across.w * max(texelOf(texels, size, at + vec2i(2, 0)), least);
}

const UNBOUNDED = -1e30;

// A B-spline over 4×4 cells, or if `sharp` a curve through them. None counts as less than `floorAt`.
fn cubic(texels: Texels, size: vec2i, at: vec2f, sharp: bool, floorAt: f32) -> vec4f {
  let near = vec2i(floor(at));
  let across = weights(at.x - floor(at.x), sharp);
  let down = weights(at.y - floor(at.y), sharp);
  let least = vec4f(floorAt);
  return down.x * cubicRow(texels, size, near - vec2i(0, 1), across, least) + down.y * cubicRow(texels, size, near, across, least)
    + down.z * cubicRow(texels, size, near + vec2i(0, 1), across, least) + down.w * cubicRow(texels, size, near + vec2i(0, 2), across, least);
}
