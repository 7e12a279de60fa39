// The yearly mean temperature, and the codes of src/climate/habitat.ts.
fn temperatureC(latitudeDeg: f32, heightM: f32, warmingC: f32) -> f32 {
  let polar = abs(sin(radians(latitudeDeg)));
  return EQUATOR_C + warmingC - POLAR_DROP_C * polar * polar * polar - LAPSE_C_PER_M * max(heightM, 0.0);
}

fn habitatCodes(temperatureC: f32, waterMm: f32) -> vec2u {
  let codes = vec2f((temperatureC - COLDEST_C) * CODES_PER_C, log2(max(waterMm / DRIEST_MM, 1.0)) * CODES_PER_DOUBLING);
  return vec2u(clamp(codes, vec2f(0.0), vec2f(255.0)));
}
