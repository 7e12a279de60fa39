import type { JobOptions } from '../compute/scheduler.ts';
import { placeOf } from '../core/coordinates.ts';
import type { CellPoint } from '../core/grid.ts';
import { addRiver, moveRiver } from '../landforms/rivers/drawing.ts';
import type { Earthworks } from '../landforms/rivers/earthworks.ts';
import { NO_SHAPING, type RiverParameters } from '../landforms/rivers/parameters.ts';
import { type ShapingResult, shape } from '../landforms/rivers/shape.ts';
import { type Course, type ShapingSettings, styled, type Waterways } from '../landforms/rivers/waterways.ts';
import type { MapContext } from './context.ts';
import { readLayers } from './layers.ts';
import { applyPatch, createEarthworks, maskNewCourses } from './patching.ts';
import type { Products } from './products.ts';
import { makeRoom } from './state.ts';
import { withSettings } from './steps/recording.ts';
import type { Place, RiverStep, ShapingStep } from './steps/step.ts';

export interface RiverJob extends JobOptions {
  readonly seed: number;
}

/** Carves rivers and shapes coasts on a terrain. Each edit is worked out on a copy of the ground, so a refusal changes nothing. */
export class RiverEdits {
  constructor(
    private readonly map: MapContext,
    private readonly products: Products,
  ) {}

  /** Does only the kinds of shaping that `wanted` turns on. */
  shape(wanted: Partial<RiverParameters>, job: RiverJob): Promise<ShapingResult & { changed: boolean }> {
    const { bayRivers, meandersPercent, deltas, shores } = { ...NO_SHAPING, ...wanted };
    return this.edit({ type: 'shaping', bayRivers, meandersPercent, deltas, shores }, job, async (works, settings) => {
      const parameters = { ...settings.parameters, ...NO_SHAPING, ...wanted };
      const result = await shape(works, { ...settings, parameters, onProgress: job.onProgress });
      return { ...result, changed: works.changed };
    });
  }

  /** Through the points, or from the bay at a single one. */
  add(points: readonly CellPoint[], job: RiverJob): Promise<{ waterways: Waterways }> {
    return this.edit({ type: 'river', path: this.placesOf(points) }, job, async (works, settings) => ({
      waterways: await addRiver(works, settings, points),
    }));
  }

  /** With no points it is removed. */
  move(course: Course, points: readonly CellPoint[] | undefined, job: RiverJob): Promise<{ waterways: Waterways }> {
    const [[x, y]] = course.handles;
    const step = {
      type: 'river',
      replaces: this.placesOf([[x, y]])[0],
      path: points && this.placesOf(points),
    } as const;
    return this.edit(step, job, async (works, settings) => ({
      waterways: await moveRiver(works, settings, course, points),
    }));
  }

  private placesOf(points: readonly CellPoint[]): Place[] {
    return points.map((point) => placeOf(this.map.state.grid, point));
  }

  private edit<T extends { readonly waterways: Waterways }>(
    step: RiverStep | ShapingStep,
    { seed, signal }: RiverJob,
    work: (works: Earthworks, settings: ShapingSettings) => Promise<T>,
  ): Promise<T> {
    const { state, queue, undoHistory, changed } = this.map;
    const { backend, grid, fields } = state;
    return queue.large(async () => {
      this.products.release();
      const { height: heights } = await queue.betweenSteps(() => {
        makeRoom(state);
        return readLayers(backend, fields.cells, ['height']);
      });
      const { parameters } = state;
      const action = { label: 'Rivers', step: withSettings({ ...step, seed }, parameters) };
      const { works, patch } = createEarthworks(this.products.scheduler, { grid, heights }, parameters, signal);
      const result = await work(works, { parameters, seed, waterways: styled(state.waterways, parameters) });
      const { waterways } = result;
      if (!works.changed && waterways.courses.length === state.waterways.courses.length) return result;
      await queue.betweenSteps(async () => {
        const rect = await applyPatch(state, patch, (block, write) =>
          undoHistory.trackPart(action, [block], false, write),
        );
        maskNewCourses(state, waterways);
        await undoHistory.track(action, [], async () => void Object.assign(state, { waterways }));
        changed(rect);
      });
      return result;
    });
  }
}
