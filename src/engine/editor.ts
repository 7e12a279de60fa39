import { call } from '../compute/pass.ts';
import { scoped } from '../compute/scope.ts';
import { placeOf } from '../core/coordinates.ts';
import { type CellPoint, grownRect, meanCellSizeM, type Rect, sharedRect, unionRect, wholeRect } from '../core/grid.ts';
import { GROUND_UNITS_PER_M } from '../domain/cells.ts';
import { seaLevel } from '../domain/map-parameters.ts';
import { paintStride } from '../domain/paint.ts';
import { dab } from '../landforms/brushes/dab.ts';
import { falloff } from '../landforms/brushes/falloff.ts';
import { cutGullies } from '../landforms/brushes/gully.ts';
import { HEIGHT_OFFSETS, imprint, imprintAt } from '../landforms/brushes/imprint.ts';
import { planRemap, type Remapping, RISES, remap, riseM } from '../landforms/brushes/remap.ts';
import { type Spring, springsAfter } from '../landforms/brushes/springs.ts';
import { checkStamp, fitPicture, planStamp, type Stamp } from '../landforms/brushes/stamp.ts';
import {
  brushPace,
  checkStroke,
  copiesOf,
  type DabPlan,
  dabsOf,
  isPaintTool,
  type PaintTool,
  planDab,
  type Stroke,
} from '../landforms/brushes/stroke.ts';
import type { MapContext } from './context.ts';
import type { Action } from './history/undo-history.ts';
import { reshapeCourses } from './patching.ts';
import { probe } from './probe.ts';
import { freeWorkingMemory, uploadPaint } from './state.ts';
import { encodePicture } from './steps/picture.ts';
import { withStroke } from './steps/recording.ts';
import type { StrokesStep } from './steps/step.ts';

/** The cells that a dab and its copies touch, in rectangles that do not overlap. */
function rectsOf(plans: readonly DabPlan[]): Rect[] {
  const rects = plans.map(({ rect }) => rect);
  const overlap = rects.some((rect, index) => rects.slice(0, index).some((other) => sharedRect(rect, other)));
  return overlap ? [rects.reduce(unionRect)] : rects;
}

/** A stamp's step keeps so much more of its picture than the map shows, for a larger working size. */
const KEPT_PIXELS_A_CELL = 2;

function footprintOf({ radiusCells, at }: Stamp): Stroke {
  return { tool: 'raise', radiusCells, strength: 1, from: at, seconds: 0 };
}

/** What a person's tools do to a map. Each edit is kept in the undo history. */
export class Editor {
  /** Flatten keeps to the height at which its action began. */
  private readonly levels = new WeakMap<Action, number>();
  /** An action places one spring, and then drags it. */
  private readonly placed = new WeakMap<Action, Spring>();
  /** The step that each action's stroke is part of. */
  private readonly recorded = new WeakMap<Action, StrokesStep>();

  constructor(private readonly map: MapContext) {}

  /**
   * With `soon`, it is one part of a stroke that `endStroke` ends, and does not wait for a slow step to end. Edits are still
   * made in the order asked for.
   */
  async stroke(stroke: Stroke, action: Action, soon: boolean): Promise<void> {
    checkStroke(stroke);
    const { state, undoHistory, changed } = this.map;
    const { tool } = stroke;
    const painted = isPaintTool(tool) || tool === 'spring';
    const work = async (): Promise<void> => {
      const rects = rectsOf(this.plansOf(stroke));
      if (rects.length === 0) return;
      const [{ from }] = this.copiesOf(stroke);
      const levelM = tool === 'flatten' ? (stroke.levelM ?? (await this.levelOf(action, from))) : 0;
      if (Number.isNaN(levelM)) return;
      await undoHistory.trackPart(action, painted || tool === 'material' ? [] : rects, tool === 'rain', async () => {
        const { steps, step } = withStroke(state.steps, state.grid, { ...stroke, levelM }, this.recorded.get(action));
        for (const part of dabsOf({ ...stroke, levelM })) await this.dab(part, action);
        state.steps = steps;
        this.recorded.set(action, step);
        if (painted) await uploadPaint(state);
      });
      if (!soon) await undoHistory.settle();
      for (const rect of painted ? [wholeRect(state.grid)] : rects) changed(rect);
    };
    if (!soon) return this.map.queue.edit(work);
    const plans = this.plansOf(stroke);
    if (plans.length === 0) return;
    // Paint is coarse, so it reaches cells beyond the brush.
    const spill = painted ? 3 * paintStride(state.grid) : 0;
    const pouredM = tool === 'rain' ? (plans.length * plans[0].p.amount) / GROUND_UNITS_PER_M : 0;
    return this.map.queue.smallEdit(grownRect(state.grid, rectsOf(plans).reduce(unionRect), spill), pouredM, work);
  }

  /** A whole stroke of a step, which is in the list already. */
  strokeAlong(parts: readonly Stroke[]): Promise<void> {
    const { state, undoHistory, changed, queue } = this.map;
    const action = { label: 'Stroke' };
    return queue.edit(async () => {
      const rects = rectsOf(parts.flatMap((part) => this.plansOf(part)));
      if (rects.length === 0) return;
      const [{ tool, levelM: given }] = parts;
      const painted = isPaintTool(tool) || tool === 'spring';
      const levelM = tool === 'flatten' ? (given ?? (await this.levelOf(action, this.copiesOf(parts[0])[0].from))) : 0;
      if (Number.isNaN(levelM)) return;
      await undoHistory.trackPart(action, painted || tool === 'material' ? [] : rects, tool === 'rain', async () => {
        for (const part of parts) for (const own of dabsOf({ ...part, levelM })) await this.dab(own, action);
        if (painted) await uploadPaint(state);
      });
      for (const rect of painted ? [wholeRect(state.grid)] : rects) changed(rect);
    });
  }

  /** Brings what the stroke has done into the undo history. */
  endStroke(): Promise<void> {
    // It changes no cell, so it may come anywhere in a step.
    return this.map.queue.smallEdit({ x: 0, y: -2, width: 0, height: 0 }, 0, () => this.map.undoHistory.settle());
  }

  async stamp(stamp: Stamp): Promise<void> {
    const { grid } = this.map.state;
    checkStamp(stamp);
    const { radiusCells, at, heightM, turnDeg = 0, mode = 'add', levelM } = stamp;
    checkStroke(footprintOf(stamp));
    const picture = encodePicture(fitPicture(stamp.picture, KEPT_PIXELS_A_CELL * radiusCells));
    const step = {
      type: 'stamp',
      at: placeOf(grid, at),
      radiusM: radiusCells * meanCellSizeM(grid),
      heightM,
      turnDeg: turnDeg % 360,
      mode,
      levelM,
      picture,
    } as const;
    return this.press(stamp, { label: 'Stamp', step });
  }

  press(stamp: Stamp, action: Action): Promise<void> {
    const { state, undoHistory, scheduler, changed } = this.map;
    const { backend, fields, painting, accounts } = state;
    return this.map.queue.edit(async () => {
      const footprint = footprintOf(stamp);
      const plans = this.plansOf(footprint);
      if (plans.length === 0) return;
      const picture = fitPicture(stamp.picture, stamp.radiusCells);
      const adds = (stamp.mode ?? 'add') === 'add';
      const levelM = adds ? 0 : (stamp.levelM ?? (await probe(state, this.copiesOf(footprint)[0].from)).groundM) || 0;
      const { p: first, relief } = planStamp({ ...stamp, picture, levelM }, plans[0]);
      await scoped(backend, picture, async (scope) => {
        const field = await scope.field(HEIGHT_OFFSETS);
        await backend.write(field, new Uint32Array(relief.buffer));
        await undoHistory.track(action, rectsOf(plans), async () => {
          for (const { rect, p: own } of plans) {
            const p = { ...first, start: own.start };
            painting.reform(
              rect,
              (formM, x, y) => imprintAt(p, relief, x, y, formM * GROUND_UNITS_PER_M) / GROUND_UNITS_PER_M,
            );
            await scheduler.run(
              call(imprint, { fields: { ...fields, relief: field }, p, rect, counterSet: accounts.brushes }),
            );
          }
        });
      });
      for (const rect of rectsOf(plans)) changed(rect);
    });
  }

  remap(remapping: Remapping, action: Action): Promise<void> {
    const { state, undoHistory, scheduler, changed } = this.map;
    const { backend, grid, fields, painting, accounts } = state;
    return this.map.queue.edit(() =>
      scoped(backend, grid, async (scope) => {
        freeWorkingMemory(state);
        const { p, rises } = planRemap(remapping);
        const table = await scope.field(RISES);
        await backend.write(table, rises);
        await undoHistory.trackAll(action, async () => {
          await scheduler.run(call(remap, { fields: { ...fields, rises: table }, p, counterSet: accounts.brushes }));
          const rise = (heightM: number): number => riseM(remapping, heightM);
          painting.reform(wholeRect(grid), rise);
          reshapeCourses(state, wholeRect(grid), rise);
        });
        changed(wholeRect(grid));
      }),
    );
  }

  /** Replaces a painted field. The values lie on the paint's grid, and are held to the field's range. */
  paintLayer(tool: PaintTool, values: Float32Array, action: Action): Promise<void> {
    const { state, undoHistory, changed } = this.map;
    return this.map.queue.edit(async () => {
      const fitted = state.painting.fit(tool, values);
      await undoHistory.track(action, [], () => {
        state.painting.restore({ [tool]: fitted });
        return uploadPaint(state);
      });
      changed(wholeRect(state.grid));
    });
  }

  private copiesOf(stroke: Stroke): Stroke[] {
    const { grid, parameters } = this.map.state;
    return copiesOf(grid, stroke, parameters.edges === 'wrapped');
  }

  /** One, or across a seam two. None if the stroke misses the map. */
  private plansOf(stroke: Stroke): DabPlan[] {
    const { grid, scale, parameters } = this.map.state;
    const options = { pace: brushPace(grid, scale), wrap: parameters.edges === 'wrapped' };
    return this.copiesOf(stroke).flatMap((copy) => planDab(grid, copy, seaLevel(parameters), options) ?? []);
  }

  /** NaN until an action that began in a void has come to ground. */
  private async levelOf(action: Action, place: CellPoint): Promise<number> {
    const { state } = this.map;
    const levelM = this.levels.get(action) ?? (await probe(state, place)).groundM;
    if (!Number.isNaN(levelM)) this.levels.set(action, levelM);
    return levelM;
  }

  private async dab(stroke: Stroke, action: Action): Promise<void> {
    const { state, scheduler } = this.map;
    const { grid, fields, painting } = state;
    const counterSet = state.accounts.brushes;
    const { tool, invert, levelM = 0 } = stroke;
    const plans = this.plansOf(stroke);
    // A material is drawn from the list of steps itself.
    if (plans.length === 0 || tool === 'material') return;
    for (const plan of plans) painting.dab(stroke, plan);
    for (const copy of tool === 'spring' ? this.copiesOf(stroke) : []) {
      const springs = springsAfter(grid, painting.springs, copy, this.placed.get(action));
      if (springs !== painting.springs && !invert) this.placed.set(action, springs[springs.length - 1]);
      painting.restore({ springs });
    }
    if (isPaintTool(tool) || tool === 'spring') return;
    if (tool === 'erode') return cutGullies(scheduler, { grid, fields, counterSet }, plans);
    for (const { rect, p } of plans) {
      await scheduler.run(call(dab, { fields, counterSet, rect, p }));
      if (tool !== 'flatten') continue;
      reshapeCourses(state, rect, (heightM, x, y) => (1 - Math.exp(-p.amount * falloff(p, x, y))) * (levelM - heightM));
    }
  }
}
