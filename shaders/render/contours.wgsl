// The map's height bands and contours, from the cells themselves, so that they are sharp at any zoom.
@group(1) @binding(3) var palette: texture_2d<f32>;

fn groundM(at: vec2f) -> f32 {
  let ground = bitcast<i32>(textureLoad(cells, clamp(vec2i(at), vec2i(0), frame.size - 1), 0).x);
  return max(f32(ground) / GROUND_UNITS_PER_M, frame.lowestM);
}

// Between cells a few pixels apart, which leaves out bends that are too small to see.
fn generalisedM(cell: vec2f) -> f32 {
  let step = vec2f(exp2(max(ceil(log2(1.6 * frame.pixel * frame.pixelScale * frame.eye.w)), 0.0)), 0.0);
  let base = floor(cell / step.x) * step.x;
  let t = (cell - base) / step.x;
  return mix(mix(groundM(base), groundM(base + step), t.x), mix(groundM(base + step.yx), groundM(base + step.xx), t.x), t.y);
}

fn bandColour(heightM: f32) -> vec3f {
  let middleM = (floor(heightM / frame.bandM) + 0.5) * frame.bandM;
  let share = saturate((middleM - frame.overlaySpan.x) / (frame.overlaySpan.y - frame.overlaySpan.x));
  let tint = textureLoad(palette, vec2u(u32(255.0 * share), 0u), 0).rgb;
  return 0.86 * tint * tint;
}

// Lines give way where they would crowd, and on ground that lies level at a contour's own height.
fn lineCover(heightM: f32, intervalM: f32, risePerPixel: f32, halfWidth: f32) -> f32 {
  let away = abs(fract(heightM / intervalM + 0.5) - 0.5) * intervalM / max(risePerPixel, 1e-9);
  let spacing = smoothstep(1.5, 4.5, intervalM / max(risePerPixel, 1e-9) / frame.pixelScale);
  return saturate(halfWidth * frame.pixelScale + 0.5 - away) * spacing * f32(risePerPixel > 2e-5 * intervalM);
}

// Every fifth is heavier.
fn contourCover(heightM: f32, risePerPixel: f32) -> f32 {
  return max(0.6 * lineCover(heightM, frame.contourM, risePerPixel, 0.35), 0.8 * lineCover(heightM, 5.0 * frame.contourM, risePerPixel, 0.65));
}
