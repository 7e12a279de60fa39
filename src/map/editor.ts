import { dab } from '../brushes/dab.ts';
import { cutGullies } from '../brushes/gully.ts';
import { imprint, imprintAt, RELIEF } from '../brushes/imprint.ts';
import { planRemap, type Remapping, RISES, remap, riseM } from '../brushes/remap.ts';
import { type Spring, springsAfter } from '../brushes/springs.ts';
import { checkStamp, fitPicture, planStamp, type Stamp } from '../brushes/stamp.ts';
import { checkStroke, dabsOf, isPaintTool, type PaintTool, planDab, type Stroke } from '../brushes/stroke.ts';
import { GROUND_UNITS_PER_M } from '../core/cells.ts';
import { grownRect, type Point, type Rect, wholeRect } from '../core/grid.ts';
import { seaLevel } from '../core/map-parameters.ts';
import { paintStride } from '../core/paint.ts';
import { call } from '../core/pass.ts';
import type { Scheduler } from '../core/scheduler.ts';
import { scoped } from '../core/scope.ts';
import { Interjections } from './interjections.ts';
import type { Action, Journal } from './journal.ts';
import { probe } from './probe.ts';
import { type MapState, uploadPaint } from './state.ts';

export interface Editing {
  readonly state: MapState;
  readonly journal: Journal;
  readonly scheduler: Scheduler;
  /** Runs a task between whole steps. */
  enqueue<T>(task: () => Promise<T>): Promise<T>;
  changed(rect: Rect): void;
}

/** What a person's tools do to a map. Each edit is kept in the journal. */
export class Editor {
  readonly interjections: Interjections;
  /** Flatten keeps to the height at which its action began. */
  private readonly levels = new WeakMap<Action, number>();
  /** An action places one spring, and then drags it. */
  private readonly placed = new WeakMap<Action, Spring>();

  constructor(private readonly map: Editing) {
    this.interjections = new Interjections(map.enqueue);
  }

  /** With `soon`, it does not wait for a slow step to end. Edits are still made in the order asked for. */
  async stroke(stroke: Stroke, action: Action, soon: boolean): Promise<void> {
    checkStroke(stroke);
    const { state, journal, enqueue, changed } = this.map;
    const { tool } = stroke;
    const plan = planDab(state.grid, stroke, 0);
    if (!plan) return soon ? undefined : enqueue(async () => undefined);
    const painted = isPaintTool(tool) || tool === 'spring';
    const work = async (): Promise<void> => {
      const levelM = tool === 'flatten' ? (stroke.levelM ?? (await this.levelOf(action, stroke.from))) : 0;
      if (Number.isNaN(levelM)) return;
      await journal.track(action, painted ? undefined : plan.rect, async () => {
        for (const part of dabsOf({ ...stroke, levelM })) await this.dab(part, action);
      });
      changed(painted ? wholeRect(state.grid) : plan.rect);
    };
    if (!soon) return this.interjections.inTurn(work);
    // Paint is coarse, so it reaches cells beyond the brush.
    const spill = painted ? 3 * paintStride(state.grid) : 0;
    const pouredM = tool === 'rain' ? plan.p.amount / GROUND_UNITS_PER_M : 0;
    return this.interjections.add(grownRect(state.grid, plan.rect, spill), pouredM, work);
  }

  async stamp(stamp: Stamp): Promise<void> {
    const { state, journal, scheduler, changed } = this.map;
    const { backend, grid, fields } = state;
    const { radiusCells, at } = stamp;
    const footprint: Stroke = { tool: 'raise', radiusCells, strength: 1, from: at, seconds: 0 };
    checkStroke(footprint);
    checkStamp(stamp);
    return this.interjections.inTurn(async () => {
      const plan = planDab(grid, footprint, 0);
      if (!plan) return;
      const { rect } = plan;
      const picture = fitPicture(stamp.picture, radiusCells);
      const { p, relief } = planStamp({ ...stamp, picture }, plan);
      await scoped(backend, picture, async (scope) => {
        const field = await scope.field(RELIEF);
        await backend.write(field, new Uint32Array(relief.buffer));
        await journal.track({ label: 'Stamp' }, rect, () => {
          state.history.painting.reform(rect, (_, x, y) => imprintAt(p, relief, x, y) / GROUND_UNITS_PER_M);
          return scheduler.run(
            call(imprint, { fields: { ...fields, relief: field }, p, rect, tally: state.history.brushes }),
          );
        });
      });
      changed(rect);
    });
  }

  remap(remapping: Remapping, action: Action): Promise<void> {
    const { state, journal, scheduler, changed } = this.map;
    const { backend, grid, fields } = state;
    return this.interjections.inTurn(() =>
      scoped(backend, grid, async (scope) => {
        const { p, rises } = planRemap(remapping);
        const table = await scope.field(RISES);
        await backend.write(table, rises);
        await journal.snapshot(action);
        await scheduler.run(call(remap, { fields: { ...fields, rises: table }, p, tally: state.history.brushes }));
        state.history.painting.reform(wholeRect(grid), (formM) => riseM(remapping, formM));
        changed(wholeRect(grid));
      }),
    );
  }

  /** Replaces a painted field. The values lie on the paint's grid, and are held to the field's range. */
  coat(tool: PaintTool, values: Float32Array, action: Action): Promise<void> {
    const { state, journal, changed } = this.map;
    return this.interjections.inTurn(async () => {
      const fitted = state.history.painting.fit(tool, values);
      await journal.track(action, undefined, () => {
        state.history.painting.restore({ [tool]: fitted });
        return uploadPaint(state);
      });
      changed(wholeRect(state.grid));
    });
  }

  turn(way: 'undo' | 'redo'): Promise<void> {
    const { journal, changed } = this.map;
    return this.interjections.inTurn(async () => {
      const rect = await journal.turn(way);
      if (rect) changed(rect);
    });
  }

  /** NaN until an action that began in a void has come to ground. */
  private async levelOf(action: Action, place: Point): Promise<number> {
    const { state } = this.map;
    const levelM = this.levels.get(action) ?? (await probe(state, place, 'storm')).groundM;
    if (!Number.isNaN(levelM)) this.levels.set(action, levelM);
    return levelM;
  }

  private async dab(stroke: Stroke, action: Action): Promise<void> {
    const { state, scheduler } = this.map;
    const { grid, fields, parameters, history } = state;
    const { painting, brushes: tally } = history;
    const plan = planDab(grid, stroke, seaLevel(parameters));
    if (!plan) return;
    painting.dab(stroke, plan);
    if (stroke.tool === 'spring') {
      const springs = springsAfter(grid, painting.springs, stroke, this.placed.get(action));
      if (springs !== painting.springs && !stroke.invert) this.placed.set(action, springs[springs.length - 1]);
      painting.restore({ springs });
    }
    if (isPaintTool(stroke.tool) || stroke.tool === 'spring') await uploadPaint(state);
    else if (stroke.tool === 'erode') await cutGullies(scheduler, { grid, fields, tally }, plan);
    else await scheduler.run(call(dab, { fields, tally, ...plan }));
  }
}
