// Draws a piece of a river as a stroke that lies on the ground. It takes on the colour of the sea or the lake that it
// runs into, and ends at its shore. With LANES it draws the dashes that mark a navigable river.
#include render/frame
#include render/layers
#include render/lighting
#include render/sphere
#include render/water
#include render/drainage

struct Piece {
  @location(0) ends: vec4f,
  // The discharge, the true half-width in cells, how near it is to the sea from 0 to 1, and the cells that it has come.
  @location(1) measures: vec4f,
}

struct Corner {
  @builtin(position) position: vec4f,
  // Along the stroke from its middle, and across it.
  @location(0) offset: vec2f,
  @location(1) world: vec3f,
  // Half of its length and of its width, the least half-width in pixels, and how far it has come in dashes.
  @location(2) @interpolate(flat) shape: vec4f,
  // How fully it has the sea's colour, and its brightness.
  @location(3) @interpolate(flat) look: vec2f,
}

fn onGround(cell: vec2f) -> vec3f {
  return vec3f(cell * frame.cellScale, meshTop(cell));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, piece: Piece) -> Corner {
  let start = onGround(piece.ends.xy);
  let end = onGround(piece.ends.zw);
  let middle = (start + end) / 2.0;
  let halfLength = max(length(end.xy - start.xy) / 2.0, 1e-4);
  let along = (end - start) / (2.0 * halfLength);
  let across = vec3f(-along.y, along.x, 0.0);

  // A river too narrow to see is drawn as a line that grows with it.
  let pixel = frame.pixel * select(length(frame.eye.xyz - middle), frame.eye.w, frame.topDown > 0.0);
  let closeness = clamp(inverseSqrt(pixel * frame.pixelScale), 1.0, 1.8);
  let leastPixels = clamp(0.48 * pow(piece.measures.x / frame.riverFlow + 1e-9, 0.22), 0.42, 1.1) * closeness * frame.pixelScale;
  // In 3D it is wider than life only as far as it takes to see it.
  let widened = piece.measures.y * frame.riverWidthScale;
  let halfWidth = select(min(widened, max(piece.measures.y, 1.2 * frame.pixelScale * pixel)), widened, frame.topDown > 0.0);
  let margin = max(halfWidth, leastPixels * pixel) + 3.0 * pixel;
  let offset = (vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0) * vec2f(halfLength + margin, margin);
  let world = middle + vec3f(along.xy * offset.x, along.z * clamp(offset.x, -halfLength, halfLength)) + across * offset.y;
  // The mesh is coarser than the cells, so the stroke is slid towards the eye, clear of it.
  let toEye = select(normalize(frame.eye.xyz - world), vec3f(0.0, 0.0, 100.0), frame.topDown > 0.0);
  let lifted = world + vec3f(0.0, 0.0, min(0.1 / frame.cellM, 0.01)) + toEye * min(1.5 + 1.5 * halfWidth + 7.0 * pixel, select(0.08 * distance(frame.eye.xyz, world), 1e9, frame.topDown > 0.0));
  let position = frame.viewProjection * vec4f(select(lifted, onSphere(world.xy / frame.cellScale), frame.globe.x > 0.0), 1.0);

  let outside = frame.catchment > 0.0 && !has(markAt(vec2i(piece.ends.xy + 0.5)), CHOSEN);
  let dash = 9.0 * frame.pixel * frame.eye.w * frame.pixelScale;
  let shape = vec4f(halfLength, halfWidth, leastPixels, (piece.measures.w + halfLength) / dash);
  // A river under a glacier is not drawn.
  let buried = f32(iceAt(clamp(vec2i(piece.ends.xy + 0.5), vec2i(0), frame.size - 1))) > FULL_ICE_M * GROUND_UNITS_PER_M;
  return Corner(select(position, vec4f(0.0), buried), offset, world, shape, vec2f(piece.measures.z, select(1.0, 0.45, outside)));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
  let pixel = length(vec2f(dpdx(corner.offset.y), dpdy(corner.offset.y)));
  let distance = length(vec2f(max(abs(corner.offset.x) - corner.shape.x, 0.0), corner.offset.y)) / pixel;
#if LANES
  let dash = 9.0 * frame.pixel * frame.eye.w * frame.pixelScale;
  let on = saturate(9.0 * (0.3 - abs(fract(corner.shape.w + corner.offset.x / dash) - 0.5)) + 0.5);
  return vec4f(1.0, 0.98, 0.9, on * saturate(0.6 * frame.pixelScale + 0.5 - distance));
#else
  let cell = corner.world.xy / frame.cellScale;
  let place = placeOf(cell, dpdx(cell), dpdy(cell));
  let aboveSea = fetch(shapes, place).z;
  // It runs a little way out, so that no sliver of shore is left across it.
  let ashore = saturate(2.0 + aboveSea / max(fwidth(aboveSea), 1e-6) / 2.0) * (1.0 - smoothstep(0.33, 0.5, fetchRounded(waters, place).x));
  let halfWidth = max(corner.shape.y / pixel, corner.shape.z);
  let seen = seenAt(place);
  // Across the stroke alone, so that one piece's round end does not show on the next.
  let bank = min(abs(corner.offset.y) / pixel / halfWidth, 1.0) * smoothstep(1.5, 5.0, halfWidth);
  let depth = mix(2.0, 0.7, corner.look.x) * (1.0 - 0.62 * bank * bank * bank);
  var normal = vec3f(0.0, 0.0, 1.0);
  var land = vec4f(0.0);
  _ = colours;
#if WAVES
  if (halfWidth > 2.5 && frame.topDown == 0.0) {
    normal = normalize(vec3f(0.04 * ripples(cell, sqrt(length(place.dx) * length(place.dy))), 1.0));
    land = mirroredLand(corner.world + vec3f(0.0, 0.0, 1.0), reflect(-towardsEye(corner.world), normal));
  }
#endif
  var water = waterColour(rgb(150, 138, 112), depth, 0.0, normal, corner.world, max(seen, vec2f(0.25, 0.8)), land);
  if (halfWidth > 2.5) {
    // Streaks drift downstream, in units of a dash.
    let dash = 9.0 * frame.pixel * frame.eye.w * frame.pixelScale;
    let size = exp2(round(log2(dash)));
    let streak = noise(vec2f(0.45 * (corner.shape.w * dash + corner.offset.x) / size - 1.5 * frame.seconds, 3.0 * corner.offset.y / size), 15u);
    water += 0.07 * smoothstep(0.0, 0.7, streak) * smoothstep(2.5, 6.0, halfWidth) * (1.0 - corner.look.x) * (0.3 + seen.x) * (1.0 - nearness());
  }
  // Close by, it runs between banks of wet gravel.
  let ragged = bank + 0.08 * noise(cell / corner.shape.y * 1.5, 16u);
  let gravel = rgb(104, 98, 84) * (1.0 + 0.4 * noise(cell * min(3.0 * frame.cellM, 100.0), 17u)) * lightOn(vec3f(0.0, 0.0, 1.0), seen);
  water = mix(water, gravel, nearness() * smoothstep(0.86, 0.92, ragged) * smoothstep(4.0, 10.0, halfWidth));
  if (frame.globe.x > 0.0) {
    water = fromSpace(water, onSphere(cell));
  }
  // A thin line needs a lighter blue to stand out from the land.
  let thin = (1.0 - smoothstep(1.0, 4.0, halfWidth / frame.pixelScale)) * (1.0 - corner.look.x);
  return vec4f(toScreen(hazed(water * mix(vec3f(1.0), select(vec3f(1.9, 1.15, 1.05), vec3f(1.3, 1.25, 1.6), frame.topDown > 0.0), thin) * corner.look.y, corner.world)).rgb, ashore * saturate(halfWidth + 0.5 - distance) * saturate(2.0 * halfWidth));
#endif
}
