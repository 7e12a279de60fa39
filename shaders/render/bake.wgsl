#include core/solid-noise
#include render/frame
#include render/palette
#include render/overlay

// The root of the ground's colour, and how rocky it is.
@group(0) @binding(3) var colourOut: texture_storage_2d<rgba8unorm, write>;
// The slopes to the east and north, the height above the sea in sea depths, and 1 where there is no void.
@group(0) @binding(4) var shapeOut: texture_storage_2d<rgba16float, write>;
// How fully water covers the cell; then, each times that cover, its depth in cells and its silt; then how smooth the ground is.
@group(0) @binding(5) var waterOut: texture_storage_2d<rgba16float, write>;
// The way that the water runs, longer where it is faster, times the cover; then the shares of trees and of scree.
@group(0) @binding(6) var currentOut: texture_storage_2d<rgba8snorm, write>;
@group(0) @binding(7) var<uniform> area: Area;
@group(1) @binding(11) var debris: texture_2d<u32>;
@group(1) @binding(13) var paintedMaterials: texture_2d<u32>;

const WIDEST_BEACH_M = 1200.0;

fn groundAt(place: vec2i) -> i32 {
  let at = wrapped(place);
  return select(cellAt(at).ground, VOID, any(at < vec2i(0)) || any(at >= frame.size));
}

// To the cells a step ahead and behind. Where one is missing, the slope from the other runs on.
fn risesAlong(at: vec2i, step: vec2i, own: i32) -> vec2f {
  let ground = vec2i(groundAt(at + step), groundAt(at - step));
  let missing = ground == vec2i(VOID);
  let rises = select(vec2f(ground - own), vec2f(0.0), missing);
  return select(rises, -rises.yx, missing);
}

fn waterOf(at: vec2i) -> vec3f {
  // An outlet is always dry, but a river should be seen to reach the edge.
  let cell = cellAt(clamp(at, vec2i(1), frame.size - 2));
  let depthM = f32(cell.water) / WATER_UNITS_PER_M;
  let loadM = f32(cell.sediment) / GROUND_UNITS_PER_M;
  // A lake of the drainage covers the ground once it is a few times the shoals, however wide its cells.
  let lakeM = frame.lakes * (lakeDepthAt(clamp(at, vec2i(0), frame.size - 1)) - frame.shoalM);
  let depth = max(depthM / frame.cellM, min(0.015 * lakeM / (frame.shoalM + 1e-6), 0.3));
  let cover = depth / (depth + frame.filmCells);
  return cover * vec3f(1.0, min(depthM / frame.cellM, 100.0), loadM / (loadM + 3.0 * depthM + 1e-6));
}

// Only low ground is looked at, since a cliff's top keeps its turf.
fn seasideAt(at: vec2i, heightM: f32) -> f32 {
  if (heightM <= frame.landM.x || heightM > mix(frame.landM.x, frame.landM.y, 0.06) || frame.seaLevel < -MAX_GROUND) {
    return f32(heightM <= frame.landM.x && frame.seaLevel >= -MAX_GROUND);
  }
  let reach = max(min(0.0036 * f32(max(frame.size.x, frame.size.y)), WIDEST_BEACH_M / frame.cellM), 1.2);
  var near = 0.0;
  var way = vec2f(1.0, 0.0);
  for (var k = 0; k < 16; k++) {
    // A spiral, a golden angle a step.
    way = vec2f(-0.7374 * way.x - 0.6755 * way.y, 0.6755 * way.x - 0.7374 * way.y);
    let ground = cellAt(at + vec2i(round(way * reach * sqrt((f32(k) + 1.0) / 16.0)))).ground;
    near += f32(ground <= frame.seaLevel && ground != VOID) * (0.42 - 0.015 * f32(k));
  }
  return saturate(near);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let texel = area.first + vec2i(id.xy);
  if (any(texel >= area.end)) {
    return;
  }
  let corner = area.origin + texel * area.stride;
  let at = min(corner + area.stride / 2, frame.size - 1);
  let cell = cellAt(at);
  let step = vec2i(area.stride, 0);
  let rises = vec4f(risesAlong(at, step, cell.ground), risesAlong(at, step.yx, cell.ground))
    * frame.zPerUnit / f32(area.stride);
  let solid = f32(cell.ground != VOID);
  let slope = solid * vec2f(rises.x - rises.y, rises.z - rises.w) / (2.0 * frame.cellScale);

  // A river may be one cell wide, so every cell under the texel counts.
  var water = vec3f(0.0);
  var wettest = vec3f(vec2f(at), 0.0);
  for (var k = 0; k < area.stride * area.stride; k++) {
    let inner = min(corner + vec2i(k % area.stride, k / area.stride), frame.size - 1);
    let own = waterOf(inner);
    water += own;
    if (own.x > wettest.z) {
      wettest = vec3f(vec2f(inner), own.x);
    }
  }
  // These overlays show the water in their own way.
  water *= f32(frame.dry == 0.0) / max(f32(area.stride), water.x);

  let heightM = f32(cell.ground) / GROUND_UNITS_PER_M;
  // A file with no input has its whole sea at sea level.
  let aboveSea = select((heightM - f32(frame.seaLevel) / GROUND_UNITS_PER_M) / frame.seaDepthM, -0.8, cell.ground == frame.seaLevel);
  let soil = select(f32(cell.soil) / GROUND_UNITS_PER_M / frame.soilM, 1.0, frame.before > 0.0);
  let latitude = mix(frame.latitudes.x, frame.latitudes.y, f32(at.y) / f32(frame.size.y));
  let sunward = clamp(2.0 * slope.y, -1.0, 1.0) * clamp(latitude / 30.0, -1.0, 1.0);
  let loose = min(i32(textureLoad(debris, min(at, vec2i(textureDimensions(debris)) - 1), 0).x), cell.soil);
  let covers = min(vec2f(vec2i(iceAt(at), select(loose, 0, frame.before > 0.0))) / GROUND_UNITS_PER_M, vec2f(FULL_ICE_M, FULL_DEBRIS_M));
  let under = select(f32(lakeDepthAt(at) > frame.shoalM && frame.before == 0.0), 2.0, aboveSea < 0.0);
  let paintTexel = vec2i((vec2f(at) + 0.5) / vec2f(frame.size) * vec2f(textureDimensions(paintedMaterials)));
  let strokes = textureLoad(paintedMaterials, paintTexel, 0) * u32(frame.before == 0.0);
  let cover = coverOf(Ground(vec2f(at), heightM, under, length(slope), solid * dot(rises, vec4f(1.0)), soil, sunward, seasideAt(at, heightM), covers.x, covers.y, strokes));
  var colour = vec4f(cover.colour, cover.textures.x);
  var shape = vec4f(clamp(slope, vec2f(-100.0), vec2f(100.0)), solid * clamp(aboveSea, -8.0, 8.0), solid);
  // Ice and the overlays that cover the sea are drawn as level ground.
  if (aboveSea < 0.0 && frame.overlay == PLATE) {
    colour = vec4f(rgb(20, 44, 84), 0.0);
    shape = vec4f(0.0, 0.0, 1.0, solid);
  } else if (aboveSea < 0.0 && frame.natural > 0.0 && frame.overlay == NOTHING && climateAt(at).x < SEA_ICE_C + 6.0) {
    // On a cylinder, so that a planet's floes have no seam.
    let turn = 6.2832 * f32(at.x) / f32(frame.size.x);
    let floes = solidFractal(vec3f(cos(turn), sin(turn), 12.0 * f32(at.y) / f32(frame.size.x)), 2.5, 6u, 0.62, 6u);
    let frost = SEA_ICE_C - climateAt(at).x + 6.0 * floes;
    if (2.0 * frost > shape.z) {
      colour = vec4f(rgb(200, 210, 222) * (1.0 + 0.2 * floes), 0.0);
      shape = vec4f(0.0, 0.0, min(2.0 * frost, 1.0), solid);
    }
  }
  var travel = vec2f(0.0);
  if (water.x > 0.05) {
    travel = travelAt(vec2i(wettest.xy));
  }
  let texelOf = Texel(corner, area.stride, at, vec2i(wettest.xy), length(slope) / frame.exaggeration);
  textureStore(colourOut, texel, vec4f(sqrt(overlaid(colour.rgb, texelOf)), colour.a));
  textureStore(currentOut, texel, vec4f(water.x * travel / (length(travel) + 0.04), cover.textures.yz));
  textureStore(shapeOut, texel, shape);
  textureStore(waterOut, texel, vec4f(water, cover.textures.w));
}
