/** Puts a ridge, a valley, a lake, a plateau or a road on a map. */
import { FLOATS } from '../../compute/field.ts';
import { call } from '../../compute/pass.ts';
import { scoped } from '../../compute/scope.ts';
import { cellOf } from '../../core/coordinates.ts';
import { covers, type Grid, type Rect, sharedRect, unionRect, wholeRect } from '../../core/grid.ts';
import { type Heightmap, heightStatistics } from '../../core/heightmap.ts';
import { smoothstep } from '../../core/math.ts';
import { interpolate } from '../../core/raster.ts';
import { seaLevel } from '../../domain/map-parameters.ts';
import { VOID_HEIGHT } from '../../drainage/routes.ts';
import { takeWindow } from '../../landforms/brushes/gully.ts';
import { LINE, mould, nearestOn } from '../../landforms/shapes/mould.ts';
import { findGorge, findOutlet } from '../../landforms/shapes/outlet.ts';
import { patchesOf } from '../../landforms/shapes/patches.ts';
import {
  type GroundAt,
  gorgeOf,
  type Mould,
  mouldOf,
  outletOf,
  type Shape,
  withHeights,
} from '../../landforms/shapes/plan.ts';
import type { MapContext } from '../context.ts';
import { metresOf } from './places.ts';
import { pointsOf, type ShapeStep, type Step, withPoints } from './step.ts';

/** The ground under a shape is read at no more than so many samples a side. A road needs more than the others. */
const [SAMPLES, ROAD_SAMPLES] = [192, 512];

export function isShape(step: Step): step is ShapeStep {
  return 'outline' in step || ('path' in step && step.type !== 'river');
}

/** A coarse copy of part of the ground, and the height that it gives a place. */
export function sampleGround(
  { state, scheduler }: MapContext,
  rect: Rect,
  most = SAMPLES,
): Promise<Heightmap & { groundAt: GroundAt }> {
  const { backend, grid, fields, parameters } = state;
  const stride = Math.ceil(Math.max(rect.width, rect.height) / most);
  const size = { width: Math.ceil(rect.width / stride), height: Math.ceil(rect.height / stride) };
  const corner = [rect.x + (stride >> 1), rect.y + (stride >> 1)];
  return scoped(backend, size, async (scope) => {
    const surface = await scope.field(FLOATS);
    const p = { corner, mapSize: [grid.width, grid.height], stride, wrap: Number(parameters.edges === 'wrapped') };
    await scheduler.run(call(takeWindow, { fields: { ...fields, surface }, p }));
    const heights = (await backend.read(surface)).map((heightM) => (heightM === VOID_HEIGHT ? NaN : heightM));
    const usualM = heightStatistics(heights).mean || 0;
    const groundAt: GroundAt = (place) => {
      const [u, v] = place.map((metres, axis) => (metres / grid.cellSizeM[axis] - 0.5 - corner[axis]) / stride);
      const heightM = interpolate({ ...size, wrap: false }, heights, u, v);
      return Number.isNaN(heightM) ? usualM : heightM;
    };
    return {
      grid: { ...size, cellSizeM: [stride * grid.cellSizeM[0], stride * grid.cellSizeM[1]] },
      heights,
      groundAt,
    };
  });
}

export function shapeOf(step: ShapeStep, grid: Grid): Shape {
  const points = pointsOf(step).filter(([x, y], i, all) => x !== all[i - 1]?.[0] || y !== all[i - 1][1]);
  return {
    ...step,
    kind: step.type,
    points: points.map((point) => metresOf(grid, point)),
    heightsM: points.map((point) => point[2]),
  };
}

function groundUnder(map: MapContext, step: ShapeStep): Promise<{ groundAt: GroundAt }> {
  const { grid } = map.state;
  const cells = pointsOf(step).map((point) => cellOf(grid, point).map(Math.floor));
  const { x, y, width, height } = cells.map(([x, y]) => ({ x, y, width: 2, height: 2 })).reduce(unionRect);
  // A curve swings out beyond its points.
  const margin = Math.ceil(Math.max(width, height) / 8);
  const rect = { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
  return sampleGround(map, rect, step.type === 'road' ? ROAD_SAMPLES : SAMPLES);
}

/** Heights that follow the ground take the sea for ground. */
function shapeOn({ state: { grid, parameters } }: MapContext, step: ShapeStep, groundAt: GroundAt): Shape {
  const lowestM = parameters.sea ? parameters.seaLevelM + 1 : -Infinity;
  const shape = withHeights(shapeOf(step, grid), (place) => Math.max(groundAt(place), lowestM));
  // A bed below the sea's level would be sea.
  const deepestM = 0.9 * ((shape.levelM ?? 0) - parameters.seaLevelM);
  return step.type === 'lake' && parameters.sea && deepestM > 0
    ? { ...shape, depthM: Math.min(shape.depthM ?? 0, deepestM) }
    : shape;
}

/** With the heights that it would take from the ground as it is, to a tenth of a metre, so that they can be edited. */
export async function withStatedHeights(map: MapContext, step: ShapeStep): Promise<ShapeStep> {
  const { levelM, heightsM } = shapeOn(map, step, (await groundUnder(map, step)).groundAt);
  const tenths = (metres: number | undefined): number[] => (metres === undefined ? [] : [Math.round(10 * metres) / 10]);
  if ('outline' in step) return { ...step, levelM: tenths(levelM)[0] };
  return withPoints(
    step,
    step.path.map(([x, y], i) => [x, y, ...tenths(heightsM[i])]),
  );
}

async function press(
  { state, scheduler, undoHistory, changed }: MapContext,
  own: Mould,
  withWater: boolean,
): Promise<void> {
  const { backend, grid, fields, painting, accounts, parameters } = state;
  for (const turns of parameters.edges === 'wrapped' ? [0, -1, 1] : [0]) {
    const { line, patches } = patchesOf(grid, own, seaLevel(parameters), turns);
    if (patches.length === 0) continue;
    const whole = sharedRect(patches.map(({ rect }) => rect).reduce(unionRect), wholeRect(grid)) as Rect;
    await scoped(backend, grid, async (scope) => {
      const bound = { ...fields, line: await scope.filled(LINE, own.line.length, line) };
      await undoHistory.trackPart({ label: 'Shape' }, [whole], withWater, async () => {
        for (const { rect, p } of patches) {
          await scheduler.run(call(mould, { fields: bound, p, rect, counterSet: accounts.brushes }));
          // Uplift follows only the broad form, so a narrow shape leaves it as it is.
          if (p.ravines === 0 && p.sideM[0] < 0.01 * state.scale.extentM) continue;
          painting.reform(rect, (formM, x, y) => {
            if (!covers(rect, { x: Math.floor(x), y: Math.floor(y), width: 1, height: 1 })) return 0;
            const { awayM, levelM } = nearestOn(
              line,
              p,
              (x - p.west + 0.5) * p.cellSizeM[0],
              (y + 0.5) * p.cellSizeM[1],
            );
            return (levelM - formM) * (1 - smoothstep(p.floorM, p.floorM + p.sideM[0], awayM));
          });
        }
      });
    });
    changed(whole);
  }
}

export async function applyShape(map: MapContext, step: ShapeStep): Promise<void> {
  const { grid, parameters } = map.state;
  const { groundAt } = await groundUnder(map, step);
  const own = mouldOf(shapeOn(map, step, groundAt), grid, groundAt);
  await press(map, own, step.type === 'lake');
  if (step.type !== 'lake' && step.type !== 'valley') return;
  const [whole, seaLevelM] = [
    await sampleGround(map, wholeRect(grid)),
    parameters.sea ? parameters.seaLevelM : -Infinity,
  ];
  const path = (step.type === 'lake' ? findOutlet : findGorge)(whole, own, seaLevelM);
  if (path)
    await press(
      map,
      step.type === 'lake' ? outletOf(own, path, grid, whole.groundAt) : gorgeOf(own, path, grid),
      false,
    );
}
