// The twin of travelM in src/processes/storm/speed.ts, as a vector in cells.
#include storm/faces

@group(1) @binding(8) var axisFlow: texture_2d<u32>;
@group(1) @binding(9) var diagonalFlow: texture_2d<u32>;

fn facesAt(faces: texture_2d<u32>, at: vec2i) -> vec2f {
  return vec2f(unpackFaces(textureLoad(faces, max(at, vec2i(0)), 0).x)) * f32(all(at >= vec2i(0))) / FLOW_UNITS;
}

fn travelAt(at: vec2i) -> vec2f {
  // A dry cell's faces are not cleared until the next step.
  if (textureLoad(cells, at, 0).y == 0u) {
    return vec2f(0.0);
  }
  let west = at - vec2i(1, 0);
  let north = at - vec2i(0, 1);
  let straight = max(facesAt(axisFlow, at), vec2f(0.0)) + min(vec2f(facesAt(axisFlow, west).x, facesAt(axisFlow, north).y), vec2f(0.0));
  let southEast = max(facesAt(diagonalFlow, at).x, 0.0) + min(facesAt(diagonalFlow, at - 1).x, 0.0);
  let southWest = max(facesAt(diagonalFlow, west).y, 0.0) + min(facesAt(diagonalFlow, north).y, 0.0);
  return straight + vec2f(southEast - southWest, southEast + southWest);
}
