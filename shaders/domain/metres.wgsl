// The sum of two exact floats rounds to nearest, which a conversion need not.
fn metresOf(ground: i32) -> f32 {
  return select(f32(ground >> 16u) + f32(ground & 0xffff) * (1.0 / GROUND_UNITS_PER_M), VOID_HEIGHT, ground == VOID);
}
