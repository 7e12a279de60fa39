/** A trial is one way to call a pass on a test scene, so that its shader can be compared with its CPU twin. */
import type { Rect, Size } from '../core/grid.ts';
import type { FieldData } from './field.ts';
import type { Bindings, Call, Pass, Uniforms, UniformValues } from './pass.ts';

export interface Trial<P = Call['p']> {
  readonly p: P;
  readonly rect?: Rect;
  /** The scene's data for a field, where it has another name. */
  readonly inputs?: Readonly<Record<string, string>>;
  /** Inputs that go with the uniforms. */
  readonly tables?: Readonly<Record<string, FieldData>>;
}

/** A pass, and the ways in which to call it on a scene. */
export interface PassTrials<Scene> {
  readonly pass: Pass;
  trials(scene: Scene): readonly Trial[];
}

export function trialsOf<Scene, B extends Bindings, U extends Uniforms, C extends string>(
  pass: Pass<B, U, C>,
  trials: (scene: Scene) => readonly Trial<UniformValues<U>>[],
): PassTrials<Scene> {
  return { pass: pass as Pass, trials };
}

/** A window that touches only the east edge. */
export function windowOn({ width, height }: Size): Rect {
  return { x: 2, y: 1, width: width - 2, height: height - 3 };
}
