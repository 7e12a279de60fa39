/** The ways in which to call the passes of generation on a scene. */
import { createFieldData, type FieldData } from '../compute/field.ts';
import type { Call, Kernel } from '../compute/pass.ts';
import { type PassTrials, trialsOf } from '../compute/trial.ts';
import { cellAreaM2, type Size, wholeRect } from '../core/grid.ts';
import { resample } from '../core/raster.ts';
import { routeUniforms } from '../drainage/network.ts';
import { rowMetrics } from '../drainage/routes.ts';
import { FLUVIAL_HILLS, type RefineUniforms, refineUniforms } from '../generation/refine/coefficients.ts';
import { enlarge } from '../generation/refine/enlarge.ts';
import { outcrops } from '../generation/refine/outcrops.ts';
import { axesOf } from '../generation/refine/place.ts';
import { survey } from '../generation/refine/survey.ts';
import { shareFlow, wear } from '../generation/refine/wear.ts';
import { aprons } from '../generation/world/aprons.ts';
import { carve } from '../generation/world/carve.ts';
import { cirques } from '../generation/world/cirques.ts';
import { ravines, thalwegs } from '../generation/world/ravines.ts';
import { seat } from '../generation/world/seat.ts';
import { smoothSlopes } from '../generation/world/smooth-slopes.ts';
import { subside } from '../generation/world/subside.ts';
import { floodPlains, valleyFloors } from '../generation/world/valley-floors.ts';
import { volcano } from '../generation/world/volcano.ts';
import { warp } from '../generation/world/warp.ts';
import type { Scene } from './scenes.ts';

function halfOf({ width, height }: Size): Size {
  return { width: Math.ceil(width / 2), height: Math.ceil(height / 2) };
}

export function planUniforms({ grid, parameters }: Scene): ReturnType<typeof routeUniforms> & { planSize: number[] } {
  const { width, height } = halfOf(grid);
  return { ...routeUniforms(parameters, 0, 5), planSize: [width, height] };
}

/** `given`, with what the twin of a pass writes from it. */
function withOutputs(
  pass: Kernel & { twin(context: never): void },
  size: Size,
  given: Scene['data'],
  p: Call['p'],
): Scene['data'] {
  const written = Object.entries(pass.fields).filter(([, [access]]) => access === 'write');
  const outputs = written.map(([name, [, { format }]]) => [name, createFieldData(format, size.width * size.height)]);
  const data: Record<string, FieldData> = { ...given, ...Object.fromEntries(outputs) };
  pass.twin({ ...data, ...size, p, rect: wholeRect(size) } as never);
  return data;
}

/** The scene as the child of its own ground at half the size, with all that the passes before `wear` give. */
function refinementOf(scene: Scene): { p: RefineUniforms; tables: Scene['data'] } {
  const { grid, scale, data, parameters } = scene;
  const { wrap, seaLevelM } = routeUniforms(parameters);
  const size = halfOf(grid);
  const world = { ...size, cellSizeM: [2 * grid.cellSizeM[0], 2 * grid.cellSizeM[1]] as const };
  const parent = { world, window: wholeRect(size) };
  const character = {
    ...FLUVIAL_HILLS,
    seed: 5,
    wrap: wrap === 1,
    seaLevelM,
    channelHeadM2: 3 * cellAreaM2(grid),
    iceLineM: scale.reliefM,
  };
  const halved = (values: Float32Array): Float32Array => resample({ ...grid, wrap }, values, size);
  const coarser = halved(data.solid as Float32Array);
  const coarserFlow = halved(data.areas as Float32Array).map((areaM2) => Math.log2(4 * Math.max(areaM2, 1)));
  const onParent = { surface: coarser, rows: rowMetrics(world), axes: axesOf(size, wrap === 1) };
  const { forms, geology } = withOutputs(survey, size, onParent, refineUniforms(parent, parent, character));
  const relief = Math.min(30 / grid.cellSizeM[0], 0.3);
  const p = {
    ...refineUniforms(parent, { world: grid, window: wholeRect(grid) }, character),
    crags: relief,
    ledges: relief,
  };
  const given = { coarser, coarserFlow, forms, geology, rows: data.rows, axes: data.axes };
  const enlarged = withOutputs(enlarge, grid, given, p);
  const base = (enlarged.base as Float32Array).map((heightM, cell) => heightM + (cell % 3));
  return { p, tables: withOutputs(shareFlow, grid, { ...enlarged, base, flow: enlarged.rivers }, p) };
}

function plainsOf(scene: Scene): { p: Parameters<typeof floodPlains.twin>[0]['p']; tables: Scene['data'] } {
  const { grid, scale, data } = scene;
  const cellsPerUnit = Math.sqrt(grid.width * grid.height);
  const p = {
    ...planUniforms(scene),
    unitM: scale.extentM,
    cellsPerUnit,
    floorWidth: grid.cellSizeM[0] / 500,
    fanM: 9,
  };
  // Each cell drains as if it were 100 m across.
  const discharge = Float32Array.from(data.accumulation, (cells) => 1e4 * cells);
  return { p, tables: withOutputs(floodPlains, grid, { ...data, surface: data.solid, discharge }, p) };
}

function linesOf(scene: Scene): { p: Parameters<typeof thalwegs.twin>[0]['p']; tables: Scene['data'] } {
  const { grid, data } = scene;
  const [cellM, headM2] = [grid.cellSizeM[0], cellAreaM2(grid)];
  const sizes = { cellM, headM2, provinceCells: 20, steepening: 1.2, depthM: 30, channelM: 9, fall: 0.5, bankCells: 2 };
  const p = { ...planUniforms(scene), ...sizes, widening: 0.25 };
  return { p, tables: withOutputs(thalwegs, grid, { ...data, surface: data.solid, discharge: data.areas }, p) };
}

const CARVING = {
  heightM: 1,
  cutting: 1,
  plainWidth: 0.022,
  gain: 3,
  concavity: [0.3, 0.5],
  talus: 6,
  strata: 0.4,
  head: 1e-3,
  provinces: 0.1,
};
const IN_SHARES = { surface: 'shares', discharge: 'rainShares' };

export const WORLD_TRIALS: readonly PassTrials<Scene>[] = [
  trialsOf(seat, (scene: Scene) => {
    const p = planUniforms(scene);
    return [
      { p: { ...p, coarserSize: p.planSize, level: 1, cellsPerUnit: 60, heightM: 1, bumps: 0.5, bend: 2, variety: 1 } },
    ];
  }),
  trialsOf(carve, (scene: Scene) => [
    { p: { ...planUniforms(scene), ...CARVING, perM: 1 / scene.scale.extentM }, inputs: IN_SHARES },
  ]),
  trialsOf(smoothSlopes, (scene: Scene) =>
    [0, 1].map((levelEdges) => ({
      p: { ...planUniforms(scene), creep: 0.45, valleyCells: 3, levelEdges },
      inputs: IN_SHARES,
    })),
  ),
  trialsOf(subside, (scene: Scene) => [
    { p: { ...planUniforms(scene), landScale: 900, seaScale: 300, depthM: 45, sagM: 900 }, inputs: IN_SHARES },
  ]),
  trialsOf(cirques, (scene: Scene) => [
    { p: { ...planUniforms(scene), snowLineM: -100, stride: 1.5, strength: 0.7 }, inputs: { surface: 'solid' } },
  ]),
  trialsOf(volcano, () => [
    { p: { vent: [0.4, 0, 0.3, 0], radius: 2, coneM: 900, craterM: 90, seed: 5 }, inputs: { surface: 'solid' } },
  ]),
  trialsOf(warp, (scene: Scene) => {
    const p = planUniforms(scene);
    return [{ p: { ...p, sourceSize: p.planSize, shift: 2, spacing: 9 }, inputs: { source: 'coarser' } }];
  }),
  trialsOf(thalwegs, (scene: Scene) => [linesOf(scene)]),
  trialsOf(ravines, (scene: Scene) => [linesOf(scene)]),
  trialsOf(aprons, (scene: Scene) => [
    {
      p: { ...planUniforms(scene), stride: 3, blurCells: 1.5, buriedM: scene.grid.cellSizeM[0], share: 0.9 },
      inputs: { surface: 'solid' },
    },
  ]),
  trialsOf(floodPlains, (scene: Scene) => [plainsOf(scene)]),
  trialsOf(valleyFloors, (scene: Scene) => [plainsOf(scene)]),
  trialsOf(survey, (scene: Scene) => [{ p: refinementOf(scene).p, inputs: { surface: 'solid' } }]),
  trialsOf(enlarge, (scene: Scene) => [refinementOf(scene)]),
  trialsOf(shareFlow, (scene: Scene) => [refinementOf(scene)]),
  trialsOf(wear, (scene: Scene) => [refinementOf(scene)]),
  trialsOf(outcrops, (scene: Scene) => [refinementOf(scene)]),
];
