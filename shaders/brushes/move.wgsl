#include core/cells
#include core/mask

// Moves the ground by as much of `amount` as the mask allows, and counts that.
fn moveGround(cell: ptr<function, Cell>, at: vec2i, amount: f32) {
  let ground = (*cell).ground;
  if (ground != VOID) {
    let wanted = i32(floor(clamp(amount * freedomAt(at), -2.0 * MAX_GROUND, 2.0 * MAX_GROUND) + 0.5));
    let change = clamp(wanted, -MAX_GROUND - ground, MAX_GROUND - ground);
    (*cell).ground += change;
    count_raised(u32(max(change, 0)));
    count_lowered(u32(max(-change, 0)));
  }
}
