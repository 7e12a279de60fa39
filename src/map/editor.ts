import { dab } from '../brushes/dab.ts';
import { cutGullies } from '../brushes/gully.ts';
import { imprint, imprintAt, RELIEF } from '../brushes/imprint.ts';
import { planRemap, type Remapping, RISES, remap, riseM } from '../brushes/remap.ts';
import { springsAfter } from '../brushes/springs.ts';
import { planStamp, type Stamp } from '../brushes/stamp.ts';
import { checkStroke, type DabPlan, isPaintTool, type PaintTool, planDab, type Stroke } from '../brushes/stroke.ts';
import { GROUND_UNITS_PER_M } from '../core/cells.ts';
import { type Point, type Rect, wholeRect } from '../core/grid.ts';
import { seaLevel } from '../core/map-parameters.ts';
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

  constructor(private readonly map: Editing) {
    this.interjections = new Interjections(map.enqueue);
  }

  /** With `soon`, it does not wait for a slow step to end, nor for the calls before it. */
  async stroke(stroke: Stroke, action: Action, soon: boolean): Promise<void> {
    checkStroke(stroke);
    const { state, journal, enqueue, changed } = this.map;
    const plan = (levelM?: number): DabPlan | undefined =>
      planDab(state.grid, { ...stroke, levelM }, seaLevel(state.parameters));
    const sketch = plan();
    if (!sketch) return enqueue(async () => undefined);
    const painted = isPaintTool(stroke.tool) || stroke.tool === 'spring';
    const work = async (): Promise<void> => {
      const own =
        plan(stroke.tool === 'flatten' ? (stroke.levelM ?? (await this.levelOf(action, stroke.from))) : 0) ?? sketch;
      await journal.track(action, painted ? undefined : own.rect, () => this.dab(stroke, own));
      changed(painted ? wholeRect(state.grid) : own.rect);
    };
    const pouredM = stroke.tool === 'rain' ? sketch.p.amount / GROUND_UNITS_PER_M : 0;
    return soon ? this.interjections.add(sketch.rect, pouredM, work) : enqueue(work);
  }

  stamp(stamp: Stamp): Promise<void> {
    const { state, journal, scheduler, enqueue, changed } = this.map;
    const { backend, grid, fields } = state;
    return enqueue(async () => {
      const plan = planDab(
        grid,
        { tool: 'raise', radiusCells: stamp.radiusCells, strength: 1, from: stamp.at, seconds: 0 },
        0,
      );
      if (!plan) return;
      const { rect } = plan;
      const { p, relief } = planStamp(stamp, plan);
      await scoped(backend, stamp.picture, async (scope) => {
        const picture = await scope.field(RELIEF);
        await backend.write(picture, new Uint32Array(relief.buffer));
        await journal.track({ label: 'Stamp' }, rect, () => {
          state.history.painting.reform(rect, (_, x, y) => imprintAt(p, relief, x, y) / GROUND_UNITS_PER_M);
          return scheduler.run(
            call(imprint, { fields: { ...fields, relief: picture }, p, rect, tally: state.history.brushes }),
          );
        });
      });
      changed(rect);
    });
  }

  remap(remapping: Remapping, action: Action): Promise<void> {
    const { state, journal, scheduler, enqueue, changed } = this.map;
    const { backend, grid, fields } = state;
    return enqueue(() =>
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

  /** Replaces a painted field. The values lie on the paint's grid, and are kept. */
  coat(tool: PaintTool, values: Float32Array, action: Action): Promise<void> {
    const { state, journal, enqueue, changed } = this.map;
    return enqueue(async () => {
      await journal.track(action, undefined, () => {
        state.history.painting.restore({ [tool]: values });
        return uploadPaint(state);
      });
      changed(wholeRect(state.grid));
    });
  }

  turn(way: 'undo' | 'redo'): Promise<void> {
    const { journal, enqueue, changed } = this.map;
    return enqueue(async () => {
      const rect = await journal.turn(way);
      if (rect) changed(rect);
    });
  }

  private async levelOf(action: Action, place: Point): Promise<number> {
    const { state } = this.map;
    const levelM = this.levels.get(action) ?? ((await probe(state, place, 'storm')).groundM || 0);
    this.levels.set(action, levelM);
    return levelM;
  }

  private async dab(stroke: Stroke, plan: DabPlan): Promise<void> {
    const { state, scheduler } = this.map;
    const { grid, fields, parameters, history } = state;
    const { painting, brushes: tally } = history;
    painting.dab(stroke, plan);
    if (stroke.tool === 'spring') painting.restore({ springs: springsAfter(grid, painting.springs, stroke) });
    if (isPaintTool(stroke.tool) || stroke.tool === 'spring') await uploadPaint(state);
    else if (stroke.tool === 'erode') await cutGullies(scheduler, { grid, fields, tally }, plan, parameters);
    else await scheduler.run(call(dab, { fields, tally, ...plan }));
  }
}
