// Places the vertices of a patch, as explained in src/render/patches.ts.
struct Vertex {
  @builtin(position) position: vec4f,
  @location(0) cell: vec2f,
  @location(1) world: vec3f,
  // The way that a wall faces, growing from nothing at its top; zero on the ground.
  @location(2) wall: vec2f,
  // z of the ground under any water, and of the rock under the soil.
  @location(3) beds: vec2f,
  // Above zero in any triangle that touches a void.
  @location(4) missing: f32,
  // The z of the lake or the sea that stands here, times the share of the corners that it covers; that share; and how far the
  // mesh follows its bed in place of its surface.
  @location(5) standing: vec3f,
}

fn levelsAt(at: vec2f) -> vec4f {
  let cell = cellAt(vec2i(mirrored(at).xy + 0.5));
  let levels = vec4f(topOf(cell), vec2f(f32(cell.ground), f32(cell.ground) - f32(cell.soil)) * frame.zPerUnit, f32(cell.ground == VOID));
  let out = outside(at);
  let top = select(levels.x, levels.y, cell.ground <= frame.seaLevel && frame.beyond.y > 0.0);
  return select(levels, vec4f(max(sunk(top, out), frame.baseZ), sunk(levels.y, out), levels.zw), out > 0.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) part: vec3f) -> Vertex {
  let last = select(vec2f(frame.size - 1), vec2f(1e9), frame.beyond.x > 0.0);
  let ringed = vec2i(i32(index) % PATCH_VERTICES, i32(index) / PATCH_VERTICES) - 1;
  let inPatch = clamp(ringed, vec2i(0), vec2i(PATCH_QUADS));
  let fine = min(part.xy + vec2f(inPatch) * part.z, last);
  let coarse = select(part.xy + vec2f(inPatch & vec2i(~1)) * part.z, last, fine == last);
  let away = (length(vec3f(fine * frame.cellScale - frame.lod.xy, frame.lod.z)) + frame.coarsening * distanceFromMap(fine)) / (frame.lod.w * part.z);
  let morph = saturate((away - MORPH_START) / (1.0 - MORPH_START));

  let cell = mix(fine, coarse, morph);
  let levels = mix(levelsAt(fine), levelsAt(coarse), morph);
  let outward = select(vec2f(0.0), vec2f(ringed - inPatch), (fine == vec2f(0.0)) | (fine == last)) * (1.0 - frame.topDown) * f32(frame.beyond.x == 0.0);
  // The finest mesh dips under standing water, so that its shore is level.
  let dipping = f32(part.z == 1.0 && frame.beyond.x > 0.0 && outside(cell) == 0.0) * (1.0 - saturate(away / MORPH_START * 4.0 - 3.0));
  let at = clamp(vec2i(fine), vec2i(0), frame.size - 1);
  let lake = frame.lakes * lakeDepthAt(at) > frame.shoalM && iceAt(at) == 0;
  let standing = f32(dipping > 0.0 && (lake || (levels.y < frame.baseZ - 1e-5 && frame.openSea > 0.0)));
  let top = mix(levels.x, max(levels.y, levels.x - 1.0), standing * dipping);
  let world = vec3f(cell * frame.cellScale, select(top, min(frame.zRange.x, levels.z), any(outward != vec2f(0.0))));
  let position = frame.viewProjection * vec4f(world, 1.0);
  return Vertex(position, cell, world, outward * vec2f(1.0, -1.0), levels.yz, levels.w * (1.0 - frame.topDown), vec3f(standing * levels.x, standing, dipping));
}
