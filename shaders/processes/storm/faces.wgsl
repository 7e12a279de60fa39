// The layout is described in src/processes/storm/faces.ts.
fn unpackFaces(word: u32) -> vec2i {
  return vec2i(bitcast<i32>(word << 16u), bitcast<i32>(word)) >> vec2u(16u);
}

fn packFaces(faces: vec2i) -> u32 {
  return bitcast<u32>((faces.x & 0xffff) | (faces.y << 16u));
}

// What crosses four faces. Both cells of a face compute the same product, which is split because it takes 48 bits.
fn crossing(own: u32, other: vec4u, flow: vec4i) -> vec4u {
  let amount = select(other, vec4u(own), flow > vec4i(0));
  let share = vec4u(abs(flow));
  return (amount >> vec4u(16u)) * share + (((amount & vec4u(0xffffu)) * share) >> vec4u(16u));
}

// The net gain over those faces, in wrapping arithmetic.
fn netGain(moved: vec4u, flow: vec4i) -> u32 {
  let gain = select(moved, vec4u(0u) - moved, flow > vec4i(0));
  return gain.x + gain.y + gain.z + gain.w;
}
