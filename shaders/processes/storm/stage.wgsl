#include domain/cells
#include core/hash
#include storm/faces

// Four neighbours as they were before the pass, and the flow out of the cell towards each.
struct Side {
  ground: vec4i,
  water: vec4u,
  sediment: vec4u,
  soil: vec4i,
  flow: vec4i,
  // As in core/row-areas.
  trims: vec4u,
}

struct Surroundings {
  at: vec2i,
  // An outlet's ground is the base level.
  outlet: bool,
  // From the nearest texel of the paint: how many times faster rock erodes, and rainfall in 64ths.
  paint: vec2f,
  // The share of a change that the mask lets the ground take.
  freedom: f32,
  // East, south, south-east, south-west.
  ahead: Side,
  // The opposite of each.
  behind: Side,
}

// The net gain of something that moves with the water, and how much of that allows for the rows' areas.
fn carried(own: u32, ahead: vec4u, behind: vec4u, around: Surroundings) -> vec2u {
  let front = crossing(own, ahead, around.ahead.flow);
  let back = crossing(own, behind, around.behind.flow);
  let bits = hash(around.at, ~p.seed);
  let resized = bitcast<u32>(resizing(front, around.ahead.flow > vec4i(0), around.ahead.trims, bits)
    + resizing(back, around.behind.flow > vec4i(0), around.behind.trims, bits));
  return vec2u(netGain(front, around.ahead.flow) + netGain(back, around.behind.flow) + resized, resized);
}
