import { copy } from '../bench/copy.ts';
import { dab } from '../brushes/dab.ts';
import { BRUSH_PARAMETERS, planDab } from '../brushes/stroke.ts';
import type { Rect } from '../core/grid.ts';
import type { Bindings, Call, Pass, Uniforms, UniformValues } from '../core/pass.ts';
import { measure } from '../map/measure.ts';
import { advance, separateStages } from '../storm/advance.ts';
import { flowUniforms, seaLevel, stageUniforms, talusUniforms } from '../storm/coefficients.ts';
import { cover } from '../storm/cover.ts';
import { flow } from '../storm/flow.ts';
import { talus } from '../storm/talus.ts';
import { landscape } from '../world/landscape.ts';
import type { Scene } from './scenes.ts';

export interface Trial<P = Call['p']> {
  readonly p: P;
  readonly rect?: Rect;
}

/** A pass, and the ways in which to call it on a scene. */
export interface Registered {
  readonly pass: Pass;
  trials(scene: Scene): readonly Trial[];
}

function register<B extends Bindings, U extends Uniforms, C extends string>(
  pass: Pass<B, U, C>,
  trials: (scene: Scene) => readonly Trial<UniformValues<U>>[],
): Registered {
  return { pass: pass as Pass, trials };
}

/** Every pass. A test fails if a pass is declared and is not here. */
export const REGISTRY: readonly Registered[] = [
  register(flow, ({ grid, parameters }) => [{ p: flowUniforms(grid, parameters, 7) }]),
  ...[...separateStages, advance].map((pass) =>
    register(pass, ({ grid, parameters }) => [
      { p: stageUniforms(grid, parameters, { rain: 1234, evaporation: 5000, seed: 11 }) },
    ]),
  ),
  register(talus, ({ grid, parameters }) => [{ p: talusUniforms(grid, parameters) }]),
  register(cover, () => [{ p: { addedSoil: 70_000 } }, { p: { addedSoil: -900 } }]),
  register(dab, ({ grid, parameters }) =>
    BRUSH_PARAMETERS.tool.choices.flatMap((tool) => {
      const path = { from: [1.3, 2.6], to: [0.6 * grid.width, 0.4 * grid.height] } as const;
      return planDab(grid, { tool, radiusCells: 11, strength: 50, seconds: 0.05, ...path }, seaLevel(parameters)) ?? [];
    }),
  ),
  register(measure, () => [{ p: {} }]),
  register(copy, () => [{ p: {} }]),
  register(landscape, ({ grid }) => [{ p: { seed: grid.width } }]),
];
