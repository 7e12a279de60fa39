// Puts the glaciers onto the map, as explained in src/processes/glacier/grind.ts.
#include domain/cells
#include domain/lookup
#include domain/mask

fn cell(at: vec2i) {
  var cell = unpackCell(read_cells(at));
  if (cell.ground != VOID) {
    let glacier = cubic(glaciers, p.coarseSize, placeOn(p.coarseSize, vec2f(at)), false, UNBOUNDED);
    let groundM = f32(cell.ground) / GROUND_UNITS_PER_M;
    let firnM = FIRN_M * smoothstep(0.0, FULL_SNOW_M, groundM - p.snowLineM);
    let balancedM = select(0.0, max(glacier.y - glacier.z * groundM, firnM), cell.ground > p.seaLevel);
    let iceM = mix(f32(read_ice(at).x) / GROUND_UNITS_PER_M, balancedM, RESPONSE) - MELT_M;
    textureStore(ice, at, vec4u(u32(clamp(iceM, 0.0, MAX_ICE_M) * GROUND_UNITS_PER_M)));
    let cut = min(u32(clamp(glacier.x * freedomAt(at), 0.0, MAX_ICE_M) * GROUND_UNITS_PER_M), u32(cell.ground) + MAX_GROUND);
    addGround(&cell, -i32(cut));
    count_cut(cut);
  }
  replace_cells(at, packCell(cell));
}
