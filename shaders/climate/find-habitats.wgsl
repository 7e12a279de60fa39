// What decides each cell's biome, as explained in src/climate/habitat.ts.
#include climate/habitat
#include domain/paint

fn cell(at: vec2i) {
  let route = read_routes(at).x;
  let heightM = read_surface(at).x;
  let latitude = mix(p.latitudes.x, p.latitudes.y, (f32(at.y) + 0.5) / f32(p.size.y));
  let waterMm = p.rainMm * coarsePaintAt(rainfall, vec2f(at), p.size).x + read_seep(at).x;
  let codes = habitatCodes(temperatureC(latitude, heightM - p.baseM, p.warmingC), waterMm);
  var cover = select(u32(LAND), RIVER, read_discharge(at).x >= p.riverFlow);
  cover = select(cover, LAKE, read_filled(at).x - heightM > p.shoalM);
  cover = select(select(cover, OCEAN, (route & SEA) != 0u), NOWHERE, (route & NO_GROUND) != 0u);
  textureStore(habitats, at, vec4u(codes.x | (codes.y << 8u) | (cover << COVER_SHIFT)));
}
