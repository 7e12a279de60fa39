import { copy } from '../bench/copy.ts';
import { fractalSurface } from '../bench/fractal.ts';
import { habitatUniforms, soakUniforms } from '../climate/coefficients.ts';
import { findHabitats } from '../climate/habitat.ts';
import { soak } from '../climate/soak.ts';
import type { FieldData } from '../compute/field.ts';
import type { Bindings, Call, Pass, Uniforms, UniformValues } from '../compute/pass.ts';
import { sample } from '../compute/sample.ts';
import { cellAreaM2, type Rect, type Size, wholeRect } from '../core/grid.ts';
import { seaLevel } from '../domain/map-parameters.ts';
import { accumulate } from '../drainage/accumulate.ts';
import { gauge } from '../drainage/catchment.ts';
import { discharge } from '../drainage/discharge.ts';
import { hand, wetness } from '../drainage/hydrology.ts';
import { label } from '../drainage/label.ts';
import { routeUniforms } from '../drainage/network.ts';
import { riverDischarge } from '../drainage/parameters.ts';
import { route } from '../drainage/route.ts';
import { SUBMERGED } from '../drainage/routes.ts';
import { runoff } from '../drainage/runoff.ts';
import { takeSurface } from '../drainage/surface.ts';
import { packDrainage } from '../drainage/textures.ts';
import { lakeWater } from '../engine/lake-water.ts';
import { measure } from '../engine/measure.ts';
import { takeDeepest, takeLine } from '../engine/probe.ts';
import { carve } from '../generation/world/carve.ts';
import { drown } from '../generation/world/drown.ts';
import { furrow, roughen } from '../generation/world/furrow.ts';
import { enlarge, refine } from '../generation/world/refine.ts';
import { wear } from '../generation/world/wear.ts';
import { DAB_TOOLS, dab } from '../landforms/brushes/dab.ts';
import { takeWindow } from '../landforms/brushes/gully.ts';
import { imprint } from '../landforms/brushes/imprint.ts';
import { remap } from '../landforms/brushes/remap.ts';
import { planStamp } from '../landforms/brushes/stamp.ts';
import { type Brush, brushPace, type DabPlan, planDab } from '../landforms/brushes/stroke.ts';
import { Land } from '../landforms/rivers/land.ts';
import { shores } from '../landforms/rivers/shores.ts';
import { valley } from '../landforms/rivers/valley.ts';
import { troughOf } from '../landforms/rivers/valley-segments.ts';
import { carry } from '../processes/ages/carry.ts';
import { JITTER } from '../processes/ages/carving.ts';
import { inciseUniforms, rockUniforms, shiftFaces, shiftUniforms } from '../processes/ages/coefficients.ts';
import { incise } from '../processes/ages/incise.ts';
import { rock } from '../processes/ages/rock.ts';
import { settle } from '../processes/ages/settle.ts';
import { shift } from '../processes/ages/shift.ts';
import { send } from '../processes/simple/send.ts';
import { simpleUniforms } from '../processes/simple/simple.ts';
import { tick } from '../processes/simple/tick.ts';
import { advance, separateStages, slump } from '../processes/storm/advance.ts';
import { flowUniforms, stageUniforms, surgeUniforms } from '../processes/storm/coefficients.ts';
import { cover } from '../processes/storm/cover.ts';
import { flow } from '../processes/storm/flow.ts';
import { flood, steady } from '../processes/storm/steady.ts';
import { surge } from '../processes/storm/surge.ts';
import type { Scene } from './scenes.ts';

export interface Trial<P = Call['p']> {
  readonly p: P;
  readonly rect?: Rect;
  /** The scene's data for a field, where it has another name. */
  readonly inputs?: Readonly<Record<string, string>>;
  /** Inputs that go with the uniforms. */
  readonly tables?: Readonly<Record<string, FieldData>>;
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

function worldUniforms({
  grid,
  scale,
  parameters,
}: Scene): UniformValues<typeof refine.uniforms & typeof carve.uniforms & typeof drown.uniforms> {
  const planSize = [grid.width, grid.height].map((side) => Math.ceil(side / 2));
  const carving = { perM: 1 / scale.extentM, gain: 3, concavity: [0.3, 0.5], talus: 6, strata: 0.4, depth: 0.05 };
  return {
    ...routeUniforms(parameters),
    ...carving,
    planSize,
    coarserSize: planSize,
    coastSize: planSize,
    seed: 5,
    sagging: 1,
    level: 1,
    cellsPerUnit: 60,
  };
}

function dabOn({ grid, scale, parameters }: Scene, tool: Brush['tool']): DabPlan {
  const path = { from: [1.3, 2.6], to: [0.6 * grid.width, 0.4 * grid.height] } as const;
  return planDab(grid, { tool, radiusCells: 11, strength: 50, seconds: 0.05, ...path }, seaLevel(parameters), {
    pace: brushPace(grid, scale),
    wrap: parameters.edges === 'wrapped',
  }) as DabPlan;
}

function lakeCellOf({ routes }: Scene['data']): number {
  return Math.max(
    routes.findIndex((word) => (word & SUBMERGED) !== 0),
    0,
  );
}

/** A window that touches only the east edge. */
function windowOn({ width, height }: Size): Rect {
  return { x: 2, y: 1, width: width - 2, height: height - 3 };
}

/** Every pass. A test fails if a pass is declared and is not here. */
export const REGISTRY: readonly Registered[] = [
  register(flow, ({ grid, parameters }) =>
    [undefined, windowOn(grid)].map((window, half) => ({ p: flowUniforms(grid, parameters, 7, window, 1 + half, 1) })),
  ),
  register(surge, ({ grid, parameters }) =>
    [wholeRect(grid), windowOn(grid)].map((rect, half) => ({
      p: surgeUniforms(grid, parameters, rect, 1 + half),
      rect,
    })),
  ),
  ...[...separateStages, advance, slump].map((pass) =>
    register(pass, ({ grid, parameters }) =>
      [undefined, windowOn(grid)].map((rect, painted) => ({
        p: stageUniforms(grid, parameters, { rain: 1234, evaporation: 5000, painted, masked: painted, seed: 11 }, rect),
        rect,
      })),
    ),
  ),
  register(cover, () => [{ p: { addedSoil: 70_000 } }, { p: { addedSoil: -900 } }]),
  register(send, ({ parameters }) => [{ p: simpleUniforms(parameters) }]),
  register(tick, ({ parameters }) => [{ p: simpleUniforms(parameters), inputs: { axisFlow: 'sent' } }]),
  register(dab, (scene) => (Object.keys(DAB_TOOLS) as Brush['tool'][]).map((tool) => dabOn(scene, tool))),
  register(imprint, (scene) => {
    const plan = dabOn(scene, 'raise');
    const picture = { ...scene.grid, values: new Float32Array() };
    const { p } = planStamp({ picture, at: [0, 0], radiusCells: 11, heightM: 1, turnDeg: 25 }, plan);
    return [0, 1].map((softness) => ({
      p: { ...p, softness, range: [-(2 ** 21), 2 ** 22] },
      rect: plan.rect,
      inputs: { relief: 'gains' },
    }));
  }),
  register(remap, () => [{ p: { low: -900_000, spacing: 11, seaLevel: -1_000_000 } }]),
  register(takeWindow, ({ grid }) =>
    [0, 1].map((wrap) => ({ p: { corner: [-2, 1], stride: 2, mapSize: [grid.width, grid.height], wrap } })),
  ),
  register(takeLine, ({ grid: { width, height } }) => [
    {
      p: {
        start: [width - 1, 2],
        path: [2 - width, height - 4],
        steps: Math.max(width - 2, height - 4),
        mapWidth: width,
        shoalM: 0.5,
      },
      inputs: { line: 'cells', lakes: 'change' },
    },
  ]),
  register(takeDeepest, ({ grid }) => [{ p: { mapSize: [grid.width, grid.height] } }]),
  register(takeSurface, () => [{ p: {} }]),
  register(route, ({ parameters }) => [{ p: routeUniforms(parameters) }, { p: routeUniforms(parameters, JITTER, 3) }]),
  register(accumulate, ({ parameters }) => [{ p: routeUniforms(parameters) }]),
  register(runoff, () => [{ p: { rain: 3e-8, evaporation: 9e-8 } }]),
  register(discharge, ({ parameters }) => [{ p: routeUniforms(parameters), inputs: { discharge: 'runoff' } }]),
  register(label, ({ grid, parameters }) =>
    [-1, 4 * grid.width + 5].map((mouth) => ({ p: { ...routeUniforms(parameters), mouth } })),
  ),
  register(hand, ({ parameters }) => [
    { p: { ...routeUniforms(parameters), riverFlow: 9 * riverDischarge(parameters) } },
  ]),
  register(wetness, ({ parameters }) => [{ p: routeUniforms(parameters) }]),
  register(gauge, ({ grid, data }) => {
    const cell = lakeCellOf(data);
    return [{ p: { label: data.basins[cell], levelM: data.filled[cell], partsPerM2: 4096 / cellAreaM2(grid) } }];
  }),
  register(lakeWater, ({ data }) => {
    const cell = lakeCellOf(data);
    return [{ p: { label: data.basins[cell], levelM: data.filled[cell], wetDepth: 9000 } }];
  }),
  register(packDrainage, ({ data }) => [
    { p: { label: data.basins[data.basins.length >> 1] }, inputs: { marks: 'basins', depths: 'surface' } },
  ]),
  register(steady, ({ parameters }) => [{ p: { ...routeUniforms(parameters), roughness: 4000, cellSizeM: 30 } }]),
  register(flood, () => [{ p: {} }]),
  register(shift, ({ grid, parameters }) =>
    [1, 1, 4, 64].map((stride, index) => {
      const own = { ...parameters, soilDepthM: 0.002, creepM2PerYear: parameters.creepM2PerYear * stride ** 2 };
      const [level, last] = [{ stride, calls: 1, share: 1 }, stride === 1];
      const p = shiftUniforms(own, level, { last, masked: index % 2 === 1, seed: 3 });
      return { p, tables: { faces: shiftFaces(grid, own, level, last) } };
    }),
  ),
  register(rock, ({ grid, scale, parameters }) => [{ p: rockUniforms(grid, scale, parameters, 40) }]),
  register(incise, ({ grid, scale, parameters }) => [
    { p: inciseUniforms(grid, scale, parameters, 5), inputs: { change: 'surface' } },
  ]),
  register(carry, ({ parameters }) =>
    ['change', 'hugeChange'].map((change) => ({ p: routeUniforms(parameters), inputs: { change } })),
  ),
  register(settle, () => [0, 1].map((masked) => ({ p: { soil: 9000, masked } }))),
  register(measure, () => [{ p: {} }]),
  register(fractalSurface, () => [{ p: {} }]),
  register(copy, () => [{ p: {} }]),
  register(sample, ({ grid }) => [{ p: { sourceSize: [2 * grid.width, 2 * grid.height] } }]),
  register(soak, ({ scale, parameters }) => [{ p: soakUniforms(scale, parameters) }]),
  register(findHabitats, ({ grid, scale, parameters }) => [{ p: habitatUniforms(grid, scale, parameters) }]),
  ...[refine, enlarge].map((pass) => register(pass, (scene) => [{ p: worldUniforms(scene) }])),
  register(carve, (scene) => [{ p: worldUniforms(scene), inputs: { surface: 'shares', discharge: 'rainShares' } }]),
  register(wear, (scene) => [{ p: worldUniforms(scene), inputs: { surface: 'shares', discharge: 'rainShares' } }]),
  register(drown, (scene) => [{ p: worldUniforms(scene), inputs: { surface: 'shares' } }]),
  register(roughen, ({ parameters }) => [{ p: { ...routeUniforms(parameters), strength: 1 } }]),
  register(furrow, ({ parameters }) => [
    { p: { ...routeUniforms(parameters), strength: 1 }, inputs: { base: 'filled' } },
  ]),
  register(valley, ({ grid, scale, parameters }) => {
    const land = new Land({ grid, heights: new Float32Array() }, parameters, scale);
    return ([1, -1] as const).map((way) => ({ p: troughOf(land, way), inputs: { ground: 'surface' } }));
  }),
  register(shores, (scene) => [
    {
      p: { ...worldUniforms(scene), texelsPerCell: [0.4, 0.45], seaLevelM: 3 },
      inputs: { ground: 'surface', shore: 'bands' },
    },
  ]),
];
