// Simple's flow rule, as explained in src/processes/simple/send.ts.
#include simple/rained
#include storm/faces

// The shares of its water that a cell sends east, south, west and north.
fn sharesOf(at: vec2i) -> vec4i {
  let own = rainedOn(at);
  var offers = vec4u(0u);
  for (var k = 0; k < 4; k++) {
    let difference = surfaceOf(own, own) - surfaceOf(rainedOn(at + SIDES[k]), own);
    offers[k] = select(0u, OFFER * u32(clamp(difference - 1, 0, MAX_DIFFERENCE)), onGrid(wrapped(at + SIDES[k])));
  }
  let whole = max(max(offers.x + offers.y + offers.z + offers.w, own.water), 1u);
  let coarse = u32(max(16 - i32(countLeadingZeros(whole)), 0));
  let shares = min((offers >> vec4u(coarse)) * SEND_UNITS / ((whole + (1u << coarse) - 1u) >> coarse), vec4u(SEND_UNITS - 1));
  return select(vec4i(0), vec4i(shares), onGrid(at) && own.ground != VOID && own.water > 0u);
}

fn cell(at: vec2i) {
  let back = vec2i(sharesOf(wrapped(at + SIDES[0])).z, sharesOf(at + SIDES[1]).w);
  textureStore(axisFlow, at, vec4u(packFaces(sharesOf(at).xy - back)));
  textureStore(diagonalFlow, at, vec4u(0u));
}
