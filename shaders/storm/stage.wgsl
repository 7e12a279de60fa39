#include core/cells
#include storm/faces

// Four neighbours as they were before the pass, and the flow out of the cell towards each.
struct Side {
  ground: vec4i,
  water: vec4u,
  sediment: vec4u,
  soil: vec4i,
  flow: vec4i,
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
