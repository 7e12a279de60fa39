// The overlays of src/render/overlays.ts, and the chosen catchment.
#include render/drainage
#include render/nature
#include render/current

@group(1) @binding(3) var palette: texture_2d<f32>;
@group(1) @binding(5) var plates: texture_2d<u32>;
@group(1) @binding(6) var opened: texture_2d<u32>;
@group(1) @binding(7) var protection: texture_2d<f32>;

// It holds `stride` cells each way from `corner`, with `at` in its middle.
struct Texel {
  corner: vec2i,
  stride: i32,
  at: vec2i,
  wettest: vec2i,
  slope: f32,
}

fn shareOfSpan(value: f32) -> f32 {
  return saturate((value - frame.overlaySpan.x) / (frame.overlaySpan.y - frame.overlaySpan.x));
}

fn codeOfPower(value: f32) -> u32 {
  return u32(255.0 * shareOfSpan(log2(max(value, 1e-20))));
}

fn overlayCode(texel: Texel) -> u32 {
  let at = texel.at;
  let stride = texel.stride;
  let mark = markAt(at);
  switch (frame.overlay) {
    case FLOW: {
      var most = 0u;
      for (var k = 0; k < stride * stride; k++) {
        most = max(most, markAt(texel.corner + vec2i(k % stride, k / stride)) & (FLOW_MASK << FLOW_SHIFT));
      }
      return codeOfPower(flowOf(most));
    }
    case BASIN: {
      return mark >> BASIN_SHIFT;
    }
    case LAKE: {
      let code = 1u + u32(126.0 * shareOfSpan(sqrt(max(lakeDepthAt(at), 0.0))));
      return select(0u, code + select(0u, CLOSED_LAKE_CODE, has(mark, POOL)), has(mark, SUBMERGED));
    }
    case WARMTH: {
      return u32(255.0 * shareOfSpan(climateAt(at).x));
    }
    case BIOME: {
      let own = select(u32(255.0 * natureOf(climateAt(at)).a + 0.5), RIVER_CLASS, flowOf(mark) >= frame.riverFlow);
      return select(own, LAKE_CLASS, lakeDepthAt(at) > frame.shoalM);
    }
    case PLATE: {
      return textureLoad(plates, (2 * at + 1) * vec2i(textureDimensions(plates)) / (2 * frame.size), 0).x;
    }
    case SLOPE: {
      return u32(255.0 * shareOfSpan(degrees(atan(texel.slope))));
    }
    case DEPTH: {
      return codeOfPower(f32(cellAt(texel.wettest).water) / WATER_UNITS_PER_M);
    }
    case SPEED: {
      return codeOfPower(length(travelAt(texel.wettest) * frame.cellScale) * frame.cellM * frame.speedScale);
    }
    case LOAD: {
      return codeOfPower(f32(cellAt(texel.wettest).sediment) / GROUND_UNITS_PER_M);
    }
    case CHANGE: {
      let gainM = f32(cellAt(at).ground - bitcast<i32>(textureLoad(opened, at, 0).x)) / GROUND_UNITS_PER_M;
      return u32(255.0 * shareOfSpan(sign(gainM) * sqrt(abs(gainM))));
    }
    case PROTECTED: {
      return u32(255.0 * shareOfSpan(paintAt(protection, vec2f(at), frame.size).x));
    }
    default: {
      return u32(255.0 * shareOfSpan(paintAt(painted, vec2f(at), frame.size)[frame.overlayLane]));
    }
  }
}

fn overlaid(ground: vec3f, texel: Texel) -> vec3f {
  let at = texel.at;
  var colour = ground;
  if (frame.overlay == HEIGHT) {
    // The bands are laid on pixel by pixel.
    colour = vec3f(1.0);
  } else if (frame.overlay != NOTHING) {
    let tint = textureLoad(palette, vec2u(overlayCode(texel), 0u), 0);
    let sunk = frame.overlay == PLATE && tint.a < 1.0 && cellAt(at).ground <= frame.seaLevel;
    colour = mix(colour, tint.rgb * tint.rgb, tint.a * select(1.0, 0.4, sunk));
  }
  if (frame.catchment == 0.0) {
    return colour;
  }
  if (!has(markAt(at), CHOSEN)) {
    return 0.45 * mix(colour, vec3f(dot(colour, vec3f(0.33))), 0.6);
  }
  let step = vec2i(max(texel.stride, max(frame.size.x, frame.size.y) / 600), 0);
  let around = markAt(at + step) & markAt(at - step) & markAt(at + step.yx) & markAt(at - step.yx);
  return select(rgb(255, 210, 63), colour, has(around, CHOSEN));
}
