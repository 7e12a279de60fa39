// The climate of a cell as it stands now, and the biome that goes with it.
#include climate/habitat
#include domain/paint

alias Texels = texture_2d<f32>;

fn texelIn(texels: Texels, at: vec2i) -> vec4f {
  return textureLoad(texels, at, 0);
}

fn rowsOf(texels: Texels) -> i32 {
  return i32(textureDimensions(texels).y);
}

@group(1) @binding(2) var painted: texture_2d<f32>;
@group(1) @binding(4) var biomes: texture_2d<f32>;

// The temperature, and the water in the soil. On dry ground the drainage's depth is minus the seep.
fn climateAt(at: vec2i) -> vec2f {
  let latitude = mix(frame.latitudes.x, frame.latitudes.y, (f32(at.y) + 0.5) / f32(frame.size.y));
  let heightM = f32(cellAt(at).ground) / GROUND_UNITS_PER_M - frame.baseM;
  let rainMm = frame.rainMm * coarsePaintAt(painted, vec2f(at), frame.size).w;
  return vec2f(temperatureC(latitude, heightM, frame.warmingC), rainMm + max(-lakeDepthAt(at), 0.0));
}

// The biomes' blended colour, and the class ÷ 255.
fn natureOf(climate: vec2f) -> vec4f {
  return textureLoad(biomes, habitatCodes(climate.x, climate.y), 0);
}
