// Takes the ground out of the map's cells, in metres.
fn cell(at: vec2i) {
  let ground = bitcast<i32>(read_cells(at).x);
  // The sum of two exact floats rounds to nearest, which a conversion need not.
  let metres = f32(ground >> 16u) + f32(ground & 0xffff) * (1.0 / GROUND_UNITS_PER_M);
  textureStore(surface, at, vec4f(select(metres, VOID_HEIGHT, ground == VOID)));
}
