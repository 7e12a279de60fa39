// The overlays of src/view/overlays.ts, and the chosen catchment.
#include core/paint
#include view/chart

@group(1) @binding(2) var painted: texture_2d<f32>;
@group(1) @binding(3) var palette: texture_2d<f32>;

fn shareOfSpan(value: f32) -> f32 {
  return saturate((value - frame.overlaySpan.x) / (frame.overlaySpan.y - frame.overlaySpan.x));
}

// For the texel that holds `stride` cells each way from `corner`, with `at` in its middle.
fn overlayCode(corner: vec2i, stride: i32, at: vec2i) -> u32 {
  let mark = markAt(at);
  switch (frame.overlay) {
    case FLOW: {
      var most = 0u;
      for (var k = 0; k < stride * stride; k++) {
        most = max(most, markAt(corner + vec2i(k % stride, k / stride)) & (FLOW_MASK << FLOW_SHIFT));
      }
      return u32(255.0 * shareOfSpan(log2(flowOf(most))));
    }
    case BASIN: {
      return mark >> BASIN_SHIFT;
    }
    case LAKE: {
      let code = 1u + u32(126.0 * shareOfSpan(sqrt(lakeDepthAt(at))));
      return select(0u, code + select(0u, CLOSED_LAKE_CODE, has(mark, POOL)), has(mark, SUBMERGED));
    }
    default: {
      return u32(255.0 * shareOfSpan(paintAt(painted, vec2f(at), frame.size)[frame.overlayLane]));
    }
  }
}

fn overlaid(ground: vec3f, corner: vec2i, stride: i32, at: vec2i) -> vec3f {
  var colour = ground;
  if (frame.overlay != NOTHING) {
    let tint = textureLoad(palette, vec2u(overlayCode(corner, stride, at), 0u), 0);
    colour = mix(colour, tint.rgb * tint.rgb, tint.a);
  }
  if (frame.catchment == 0.0) {
    return colour;
  }
  if (!has(markAt(at), CHOSEN)) {
    return 0.45 * mix(colour, vec3f(dot(colour, vec3f(0.33))), 0.6);
  }
  let step = vec2i(max(stride, max(frame.size.x, frame.size.y) / 600), 0);
  let around = markAt(at + step) & markAt(at - step) & markAt(at + step.yx) & markAt(at - step.yx);
  return select(rgb(255, 210, 63), colour, has(around, CHOSEN));
}
