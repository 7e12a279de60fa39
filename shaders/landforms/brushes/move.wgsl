#include domain/cells
#include domain/mask

// Moves the ground, and counts that. The caller allows for the mask.
fn moveGround(cell: ptr<function, Cell>, amount: f32) {
  let ground = (*cell).ground;
  if (ground != VOID) {
    let wanted = i32(floor(clamp(amount, -2.0 * MAX_GROUND, 2.0 * MAX_GROUND) + 0.5));
    let change = clamp(wanted, -MAX_GROUND - ground, MAX_GROUND - ground);
    (*cell).ground += change;
    count_raised(u32(max(change, 0)));
    count_lowered(u32(max(-change, 0)));
  }
}
