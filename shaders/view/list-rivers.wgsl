// Lists the cells that a river runs through. The count goes on past the end of the list, to say that it is too short.
#include view/frame
#include view/chart

@group(0) @binding(3) var<storage, read_write> count: atomic<u32>;
@group(0) @binding(4) var<storage, read_write> list: array<u32>;
@group(0) @binding(5) var<uniform> leastFlow: f32;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = vec2i(id.xy);
  let mark = markAt(at);
  if (any(at >= frame.size) || flowOf(mark) < leastFlow || has(mark, OUTLET) || lakeDepthAt(at) > 2.0 * frame.shoalM) {
    return;
  }
  let index = atomicAdd(&count, 1u);
  if (index < arrayLength(&list)) {
    list[index] = id.x | (id.y << 16u);
  }
}
