// Halves the baked layers. It needs only Area from the frame, so it may reuse the frame's bindings.
#include render/frame

@group(0) @binding(0) var colourIn: texture_2d<f32>;
@group(0) @binding(1) var shapeIn: texture_2d<f32>;
@group(0) @binding(2) var waterIn: texture_2d<f32>;
@group(0) @binding(3) var currentIn: texture_2d<f32>;
@group(0) @binding(4) var colourOut: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(5) var shapeOut: texture_storage_2d<rgba16float, write>;
@group(0) @binding(6) var waterOut: texture_storage_2d<rgba16float, write>;
@group(0) @binding(7) var currentOut: texture_storage_2d<rgba8snorm, write>;
@group(0) @binding(8) var<uniform> area: Area;

fn mean(finer: texture_2d<f32>, texel: vec2i) -> vec4f {
  let at = 2 * texel;
  return 0.25 * (textureLoad(finer, at, 0) + textureLoad(finer, at + vec2i(1, 0), 0)
    + textureLoad(finer, at + vec2i(0, 1), 0) + textureLoad(finer, at + vec2i(1, 1), 0));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let texel = area.first + vec2i(id.xy);
  if (any(texel >= area.end)) {
    return;
  }
  textureStore(colourOut, texel, mean(colourIn, texel));
  textureStore(shapeOut, texel, mean(shapeIn, texel));
  textureStore(waterOut, texel, mean(waterIn, texel));
  textureStore(currentOut, texel, mean(currentIn, texel));
}
