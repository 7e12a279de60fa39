import { copy } from '../bench/copy.ts';
import { fractalSurface } from '../bench/fractal.ts';
import { habitatUniforms, seepageUniforms } from '../climate/coefficients.ts';
import { findHabitats } from '../climate/habitat.ts';
import { seepage } from '../climate/seepage.ts';
import { CELL_LIST_PASSES } from '../compute/cell-list.ts';
import { sample } from '../compute/sample.ts';
import { type PassTrials, trialsOf } from '../compute/trial.ts';
import { cellAreaM2 } from '../core/grid.ts';
import { seaLevel } from '../domain/map-parameters.ts';
import { defaults } from '../domain/parameters.ts';
import { accumulate } from '../drainage/accumulate.ts';
import { measureCatchment } from '../drainage/catchment.ts';
import { discharge } from '../drainage/discharge.ts';
import { hand, wetness } from '../drainage/hydrology.ts';
import { labelBasins } from '../drainage/label-basins.ts';
import { markWater } from '../drainage/mark-water.ts';
import { routeUniforms } from '../drainage/network.ts';
import { riverDischarge } from '../drainage/parameters.ts';
import { packDirections } from '../drainage/receivers.ts';
import { route } from '../drainage/route.ts';
import { SUBMERGED } from '../drainage/routes.ts';
import { runoff } from '../drainage/runoff.ts';
import { holdRim, takeSurface } from '../drainage/surface.ts';
import { packDrainage } from '../drainage/textures.ts';
import { copyWords } from '../engine/cell-copier.ts';
import { addCellWord } from '../engine/cell-differences.ts';
import { lakeWater } from '../engine/lake-water.ts';
import { loadCells } from '../engine/load-cells.ts';
import { measure } from '../engine/measure.ts';
import { takeDeepest, takeLine } from '../engine/probe.ts';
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
import { mould } from '../landforms/shapes/mould.ts';
import { SHAPE_TABLES, type ShapeKind } from '../landforms/shapes/parameters.ts';
import { patchesOf } from '../landforms/shapes/patches.ts';
import { isOutline, mouldOf, withHeights } from '../landforms/shapes/plan.ts';
import { JITTER } from '../processes/ages/carving.ts';
import { PROCESSES } from '../processes/processes.ts';
import { adjustSoil } from '../processes/storm/adjust-soil.ts';
import { flood, steady } from '../processes/storm/steady.ts';
import type { Scene } from './scenes.ts';
import { planUniforms, WORLD_TRIALS } from './world-trials.ts';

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

/** Every pass. A test fails if a pass is declared and is not here. */
export const REGISTRY: readonly PassTrials<Scene>[] = [
  ...PROCESSES.flatMap<PassTrials<Scene>>(({ trials }) => trials),
  trialsOf(adjustSoil, () => [{ p: { addedSoil: 70_000 } }, { p: { addedSoil: -900 } }]),
  trialsOf(dab, (scene) => (Object.keys(DAB_TOOLS) as Brush['tool'][]).map((tool) => dabOn(scene, tool))),
  trialsOf(imprint, (scene) => {
    const plan = dabOn(scene, 'raise');
    const picture = { ...scene.grid, values: new Float32Array() };
    const { p } = planStamp({ picture, at: [0, 0], radiusCells: 11, heightM: 1, turnDeg: 25 }, plan);
    return [0, 1, 2, 3].map((trial) => ({
      p: { ...p, softness: trial & 1, mode: Math.max(trial - 1, 0), range: [-(2 ** 21), 2 ** 22] },
      rect: plan.rect,
      inputs: { relief: 'gains' },
    }));
  }),
  trialsOf(mould, ({ grid, scale, parameters }) =>
    (Object.keys(SHAPE_TABLES) as ShapeKind[]).map((kind) => {
      const [east, south] = [grid.width * grid.cellSizeM[0], grid.height * grid.cellSizeM[1]];
      const points = [
        [0.1 * east, 0.2 * south],
        [0.8 * east, 0.3 * south],
        [0.5 * east, 0.9 * south],
      ] as const;
      const groundAt = ([x]: readonly number[]): number => (scale.reliefM * x) / east;
      const shape = {
        ...defaults(SHAPE_TABLES[kind], scale),
        kind,
        points,
        heightsM: points.map(() => undefined),
        widthM: 0.4 * east,
        levelM: 0.2 * scale.reliefM,
      };
      const { line, patches } = patchesOf(
        grid,
        mouldOf(withHeights(shape, groundAt), grid, groundAt),
        seaLevel(parameters),
      );
      // A few points of its line, since the table is short here.
      const every = Math.floor((line.length / 4 - 1) / 3);
      const few = new Float32Array(24).map((_, word) => line[4 * every * Math.min(word >> 2, 3) + (word & 3)]);
      if (isOutline(kind)) few.copyWithin(12, 0, 4);
      return { p: { ...patches[0].p, points: [0, 3] }, tables: { line: few } };
    }),
  ),
  trialsOf(copyWords, () => [{ p: {}, inputs: { source: 'routes' } }]),
  trialsOf(remap, () => [{ p: { low: -900_000, spacing: 11, seaLevel: -1_000_000 } }]),
  trialsOf(takeWindow, ({ grid }) =>
    [0, 1].map((wrap) => ({ p: { corner: [-2, 1], stride: 2, mapSize: [grid.width, grid.height], wrap } })),
  ),
  trialsOf(takeLine, ({ grid: { width, height } }) => [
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
  trialsOf(takeDeepest, ({ grid }) => [{ p: { mapSize: [grid.width, grid.height] } }]),
  trialsOf(addCellWord, ({ grid }) =>
    [0, 1].map((word) => ({
      p: {
        corner: [2, 1],
        mapWidth: grid.width,
        word,
        shift: 16 * word,
        bits: word ? 0xffff : 0xffffffff,
        sign: 2 * word - 1,
      },
      rect: { x: 1, y: 0, width: grid.width - 3, height: grid.height - 1 },
      inputs: { sums: 'gains' },
    })),
  ),
  trialsOf(loadCells, ({ grid }) => [
    {
      p: { top: 2 },
      rect: { x: 0, y: 2, width: grid.width, height: grid.height - 3 },
      inputs: { ground: 'gains', water: 'routes' },
    },
  ]),
  trialsOf(takeSurface, () => [{ p: {} }]),
  trialsOf(holdRim, ({ scale }) => [{ p: { levelM: 0.3 * scale.reliefM } }]),
  trialsOf(route, ({ parameters }) => [{ p: routeUniforms(parameters) }, { p: routeUniforms(parameters, JITTER, 3) }]),
  trialsOf(accumulate, ({ parameters }) => [{ p: routeUniforms(parameters) }]),
  trialsOf(runoff, () =>
    [0, 2e-8].map((landEvaporation) => ({ p: { rain: 3e-8, evaporation: 9e-8, landEvaporation } })),
  ),
  trialsOf(discharge, ({ parameters }) => [{ p: routeUniforms(parameters), inputs: { discharge: 'runoff' } }]),
  trialsOf(labelBasins, ({ grid, parameters }) =>
    [-1, 4 * grid.width + 5].map((extraOutlet) => ({ p: { ...routeUniforms(parameters), extraOutlet } })),
  ),
  trialsOf(markWater, ({ parameters }) =>
    [0, 9].map((startCount) => ({
      p: { ...routeUniforms(parameters), riverFlow: (1 + startCount) * riverDischarge(parameters), startCount },
    })),
  ),
  ...CELL_LIST_PASSES.map((pass) =>
    trialsOf(pass, ({ grid }: Scene) => {
      const source = pass.fields.map[1].format === 'r32uint' ? 'routes' : 'surface';
      return [{ p: { mapWidth: grid.width }, inputs: { map: source, values: source } }];
    }),
  ),
  trialsOf(packDirections, ({ grid }) => [{ p: { mapWidth: grid.width } }]),
  trialsOf(hand, ({ parameters }) => [
    { p: { ...routeUniforms(parameters), riverFlow: 9 * riverDischarge(parameters) } },
  ]),
  trialsOf(wetness, ({ parameters }) => [{ p: routeUniforms(parameters) }]),
  trialsOf(measureCatchment, ({ grid, data }) => {
    const cell = lakeCellOf(data);
    return [{ p: { label: data.basins[cell], levelM: data.filled[cell], partsPerM2: 4096 / cellAreaM2(grid) } }];
  }),
  trialsOf(lakeWater, ({ data }) => {
    const cell = lakeCellOf(data);
    return [{ p: { label: data.basins[cell], levelM: data.filled[cell], wetDepth: 9000 } }];
  }),
  trialsOf(packDrainage, ({ data }) => [
    { p: { label: data.basins[data.basins.length >> 1] }, inputs: { marks: 'basins', depths: 'seep' } },
  ]),
  trialsOf(steady, ({ parameters }) => [{ p: { ...routeUniforms(parameters), roughness: 4000, cellSizeM: 30 } }]),
  trialsOf(flood, () => [{ p: {} }]),
  trialsOf(measure, () => [{ p: {} }]),
  trialsOf(fractalSurface, () => [{ p: {} }]),
  trialsOf(copy, () => [{ p: {} }]),
  trialsOf(sample, ({ grid }) => [{ p: { sourceSize: [2 * grid.width, 2 * grid.height] } }]),
  trialsOf(seepage, ({ scale, parameters }) => [{ p: seepageUniforms(scale, parameters) }]),
  trialsOf(findHabitats, ({ grid, scale, parameters }) => [{ p: habitatUniforms(grid, scale, parameters) }]),
  ...WORLD_TRIALS,
  trialsOf(valley, ({ grid, scale, parameters }) => {
    const land = new Land({ grid, heights: new Float32Array() }, parameters, scale);
    return ([1, -1] as const).map((way) => ({ p: troughOf(land, way), inputs: { ground: 'surface' } }));
  }),
  trialsOf(shores, (scene) => [
    {
      p: { ...planUniforms(scene), texelsPerCell: [0.4, 0.45], seaLevelM: 3 },
      inputs: { ground: 'surface', shore: 'bands' },
    },
  ]),
];
