// Draws a river's cell as a stroke that lies on the ground, from the middle of its step to the middle of the next, which
// rounds off the corners of the grid.
#include view/frame
#include view/air
#include view/chart

@group(0) @binding(3) var lights: texture_2d<f32>;
@group(0) @binding(4) var smoothly: sampler;

struct Corner {
  @builtin(position) position: vec4f,
  // Along the stroke from its middle, and across it.
  @location(0) offset: vec2f,
  // Half of its length and of its width, and the least half-width in pixels.
  @location(1) @interpolate(flat) shape: vec3f,
  @location(2) @interpolate(flat) colour: vec3f,
}

fn onGround(cell: vec2f) -> vec3f {
  return vec3f(cell * frame.cellScale, smoothTop(cell));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) entry: u32) -> Corner {
  let at = vec2i(vec2u(entry & 0xffffu, entry >> 16u));
  let mark = markAt(at);
  let receiver = at + stepOf(mark);
  let start = onGround(vec2f(at + receiver) / 2.0);
  let end = onGround(vec2f(receiver) + vec2f(stepOf(markAt(receiver))) / 2.0);
  let middle = (start + end) / 2.0;
  let halfLength = max(length(end.xy - start.xy) / 2.0, 1e-3);
  let along = (end - start) / (2.0 * halfLength);
  let across = vec3f(-along.y, along.x, 0.0);

  let flow = flowOf(mark);
  let halfWidth = 0.5 * WIDTH_PER_ROOT_DISCHARGE * sqrt(flow) / frame.cellM;
  // A river too narrow to see is drawn as a line that grows with it.
  let pixel = frame.pixel * select(length(frame.eye.xyz - middle), frame.eye.w, frame.topDown > 0.0);
  let closeness = clamp(inverseSqrt(pixel * frame.pixelScale), 1.0, 2.2);
  let leastPixels = min(0.36 * pow(flow / frame.riverFlow, 0.25), 1.5) * closeness * frame.pixelScale;
  let margin = max(halfWidth, leastPixels * pixel) + 2.0 * pixel;
  let offset = (vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0) * vec2f(halfLength + margin, margin);
  let world = middle + vec3f(along.xy * offset.x, along.z * clamp(offset.x, -halfLength, halfLength)) + across * offset.y;
  // The mesh is coarser than the cells, so the stroke is slid towards the eye, clear of it.
  let toEye = select(normalize(frame.eye.xyz - world), vec3f(0.0, 0.0, 100.0), frame.topDown > 0.0);
  let position = frame.viewProjection * vec4f(world + toEye * (1.5 + 1.5 * halfWidth + 7.0 * pixel), 1.0);

  let seen = textureSampleLevel(lights, smoothly, (vec2f(at) + 0.5) / vec2f(frame.size), 0.0).x;
  let light = SUNLIGHT * 0.45 * max(0.35 + 0.65 * seen, frame.topDown) + SKYLIGHT * 1.5;
  let outside = frame.catchment > 0.0 && !has(mark, CHOSEN);
  let colour = toScreen(rgb(62, 132, 170) * light * select(1.0, 0.45, outside)).rgb;
  return Corner(position, offset, vec3f(halfLength, halfWidth, leastPixels), colour);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
  let pixel = length(vec2f(dpdx(corner.offset.y), dpdy(corner.offset.y)));
  let distance = length(vec2f(max(abs(corner.offset.x) - corner.shape.x, 0.0), corner.offset.y)) / pixel;
  let halfWidth = max(corner.shape.y / pixel, corner.shape.z);
  // Strokes shorter than a pixel pile up, so each is the fainter.
  let piled = saturate(2.5 * corner.shape.x / pixel + corner.shape.y / pixel);
  return vec4f(corner.colour, saturate(halfWidth + 0.5 - distance) * saturate(2.0 * halfWidth) * piled);
}
